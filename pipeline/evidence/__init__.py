"""What the documents say of a bug: where it could have struck, and what tells where it did."""
