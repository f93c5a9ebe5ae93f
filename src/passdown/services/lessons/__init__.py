"""Find the mistakes that recur, and suggest what is worth remembering."""
