"""Pure functions on one screen: parsing, controls, labels, selectors, identity and risk."""
