"""What a feature's `pages` module is written against. The web view draws what it declares."""
