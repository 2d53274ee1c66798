"""`lexgen validate`: texts, the lines of a file, and the columns of a CSV file."""
