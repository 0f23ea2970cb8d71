"""What a review knows about poker: the cost of each decision, and the statistics that players use."""
