"""Reads each platform's tree into typed nodes. No code above this folder tests a class name or a raw attribute."""
