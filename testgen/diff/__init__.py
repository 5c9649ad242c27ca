"""Map against map: what a release changed."""
