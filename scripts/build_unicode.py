"""Rebuild lexgen/text/unicode.txt from the installed `regex` package.

The table is shipped so that generated modules do not depend on the interpreter's Unicode version.
"""

import importlib.metadata
from collections import defaultdict
from pathlib import Path

import regex
from regex import _regex  # Only its list of property names, which has no public form.

TARGET = Path(__file__).parent.parent / "lexgen/text/unicode.txt"
EVERYTHING = "".join(map(chr, range(0x110000)))
BINARY = """Alphabetic Any ASCII ASCII_Hex_Digit Bidi_Control Case_Ignorable Cased Dash
Default_Ignorable_Code_Point Diacritic Emoji Emoji_Component Emoji_Modifier Emoji_Modifier_Base
Emoji_Presentation Extended_Pictographic Extender Grapheme_Base Grapheme_Extend Hex_Digit
ID_Continue ID_Start Ideographic Join_Control Lowercase Math Noncharacter_Code_Point Pattern_Syntax
Pattern_White_Space Quotation_Mark Regional_Indicator Sentence_Terminal Terminal_Punctuation
Unified_Ideograph Uppercase Variation_Selector White_Space XID_Continue XID_Start"""
PROPERTIES = _regex.get_properties()


def gaps(expression: str) -> str:
    """A property's ranges as the distances from each bound to the next."""
    bounds = [0]
    for found in regex.finditer(rf"\p{{{expression}}}+", EVERYTHING):
        bounds += found.span()
    return " ".join(str(bounds[at] - bounds[at - 1]) for at in range(1, len(bounds)))


def enumerated(group: str, name: str) -> list[str]:
    """One line for each value of a property, under all of that value's names."""
    names = defaultdict(list)
    for alias, value in PROPERTIES[name][1].items():
        if "&" not in alias:
            names[value].append(alias.capitalize())
    aliases = [sorted(same, key=lambda alias: (-len(alias), alias)) for same in names.values()]
    if group == "gc":  # Categories go by their short names, scripts by their long ones.
        aliases = [sorted(same, key=len) for same in aliases]
    return sorted(f"{group};{' '.join(same)};{gaps(f'{group}={same[0]}')}" for same in aliases)


def binary(name: str) -> str:
    key = name.upper().replace("_", "")
    number = PROPERTIES[key][0] if key in PROPERTIES else None
    others = sorted(alias for alias, (n, _) in PROPERTIES.items() if n == number and alias != key)
    return f"binary;{' '.join([name, *others])};{gaps(name)}"


def case_groups() -> str:
    cased = "".join(regex.findall(r"[\p{Cased}\p{Changes_When_Casemapped}]", EVERYTHING))
    turkish = "Iiİı"  # `re` folds these four together; `regex` does not.
    groups = {"".join(regex.findall(f"(?i){char}", cased)) for char in cased if char not in turkish}
    wanted = sorted(group for group in {*groups, turkish} if len(group) > 1)
    return " ".join(",".join(str(ord(char)) for char in group) for group in wanted)


def main() -> None:
    description = importlib.metadata.metadata("regex").json["description"]
    version = regex.search(r"supports Unicode (\d+\.\d+\.\d+)", description)[1]
    scripts, extensions = enumerated("sc", "SCRIPT"), enumerated("scx", "SCRIPT")
    lines = [
        "# Written by scripts/build_unicode.py. Derived from the Unicode Character Database,",
        "# copyright Unicode, Inc., under the Unicode License v3.",
        f"version;;{version}",
        f"cases;;{case_groups()}",
        *enumerated("gc", "GENERALCATEGORY"),
        *scripts,
        *(line for line in extensions if line.replace("scx;", "sc;") not in scripts),
        *map(binary, BINARY.split()),
    ]
    TARGET.write_text("\n".join(lines) + "\n", encoding="ascii", newline="\n")


if __name__ == "__main__":
    main()
