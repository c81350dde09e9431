"""What to ask the live services, and how their answers are added to what is stored."""
