"""Check that a column of a CSV file holds only numbers: python validate_csv.py prices.csv price."""

import argparse
import csv
import sys

import lexgen

number = lexgen.load("number")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("column")
    parser.add_argument("--delimiter", default=",")
    options = parser.parse_args()
    bad = 0
    with open(options.file, encoding="utf-8-sig", newline="") as file:
        rows = csv.reader(file, delimiter=options.delimiter)
        cells = ([cell.strip() for cell in row] for row in rows)
        header = next((row for row in cells if options.column in row), None)  # Titles are passed.
        if header is None:
            parser.error(f"no column is headed {options.column!r}; is --delimiter right?")
        index = header.index(options.column)
        for row in filter(any, cells):
            text = row[index] if index < len(row) else ""
            if rejection := number.explain(text):
                print(f"{options.file}:{rows.line_num}: {text!r}: {rejection.message}")
                bad += 1
    return 1 if bad else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, UnicodeError, csv.Error) as error:
        sys.exit(str(error))
