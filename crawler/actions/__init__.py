"""What is done on one phone: recognise the page, try a control, travel, fill a form, recover."""
