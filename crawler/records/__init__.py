"""`--may create`: makes a record with each form, finds it again, edits it and deletes it."""
