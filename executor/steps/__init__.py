"""Carries out one step or one assertion, and checks that it had its effect."""
