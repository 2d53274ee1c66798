"""The sizes past which lexgen refuses, so that no spec can exhaust time or memory."""

SPEC_BYTES = 4 * 1024 * 1024
SPEC_TOKENS = 500_000  # Names, literals and signs: more than 100,000 states can use.
NESTING = 200
INCLUDE_DEPTH = 50
REPEAT_COUNT = 10_000
NFA_STATES = 1_000_000
DFA_STATES = 100_000
# Few states can still be slow to build, if each stands for many NFA states or has many moves.
WORK_PER_DFA_STATE = 250
WORK_PER_PROOF = 200  # Likewise, for all that `check` or `diff` proves about one spec.
WORK_FOR_WHOLE_TEXTS = 20  # Past this, `accepts` scans, and `explain` is less exact.
WORK_FOR_IMPORTS = 100  # Past this, an importer takes any two rules to tie.
WORK_FOR_CONFLICTS = 1000  # For comparing a lark grammar's lexers, in all its parser's states.
LAZY_DFA_WORK = 4_000_000  # Past so many steps, a lazy DFA drops its states.
CACHE_BYTES = 128 * 1024 * 1024
CACHE_ENTRIES = 5_000
DIRECT_MOVES = 3_000  # Past this, `--native` keeps to tables, as compiling would take too long.
SEARCH_STATES = 400_000
CELL_TEXT = 16_000_000  # A longer cell of a CSV file is taken for a quote that is never closed.
ERRORS = 200
DIAGRAM_STATES = 150
DIAGRAM_EDGES = 500

MACHINE_BYTES = 64 * 1024 * 1024
MACHINE_CELLS = 2_000_000  # States times inputs.
SPEC_INPUTS = 256  # The characters of a recognizer that is taken as a machine.
KISS2_INPUT_BITS = 16
LOGIC_VARIABLES = 8  # Past this, Boolean minimisation soon takes minutes.
LOGIC_OUTPUT_BITS = 64

# Enforced by generated modules.
MODE_DEPTH = 100_000
PENDING_TEXT = 64_000_000
