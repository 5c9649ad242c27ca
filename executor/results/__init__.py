"""What a run leaves behind: its pictures and trees, its signature, and its JUnit file."""
