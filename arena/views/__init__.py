"""What people and their scripts see."""
