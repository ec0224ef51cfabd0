"""What a decision is worth, and over many decisions, the review and the report card."""
