"""Values to screens, pages and JUnit. Nothing here computes a result of its own."""
