"""What survived a round trip, which no report holds. It is read from the dump on demand."""
