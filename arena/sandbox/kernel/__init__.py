"""What the Linux kernel is asked to enforce. This is the part to audit."""
