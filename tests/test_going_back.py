"""Marks, far lookahead, copies and steering, in any mix, against the reference."""

import copy
import gc
import weakref
from dataclasses import dataclass, replace
from types import SimpleNamespace

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import lexgen
from generated import json_tokens, python_tokens
from lexgen.adapters import ply
from tests import reference, strategies
from tests.support import details, outcome, pairs, raised
from tests.test_context import Hooks

pytestmark = pytest.mark.usefixtures("both_loops")

WORDS = 'skip SPACE = " "\nNUMBER = /[0-9][0-9x]*/\nWORD = /[a-z]+/\n'
BLOCKS = 'indent after NEWLINE\nNEWLINE = "\\n"\nskip SPACE = " "\n'


def refuse_long(text):
    if len(text) > 1:
        raise ValueError("too long")
    return text.upper()


@dataclass
class Model:
    """What a scanner must do at one place. `token` and `rest` are known once it has looked."""

    place: reference.Place
    previous: object = None
    token: object = None
    rest: "Model | None" = None
    blame: int | None = None  # The offset of the error that `next` has raised to get here.


class Parser(RuleBasedStateMachine):
    @initialize(
        spec=strategies.rich_specs() | strategies.specs_with_hooks(),
        texts=st.lists(strategies.texts, min_size=2, max_size=3),
        errors=st.sampled_from(["strict", "token", "token"]),
        skipped=st.booleans(),
        converts=st.booleans(),
    )
    def start(self, spec, texts, errors, skipped, converts):
        self.module = module = lexgen.compile(spec.spelling())
        self.spec, self.text, self.strict = spec, "".join(texts), errors == "strict"
        self.skipped, self.converts = skipped, converts and "A" in module.KINDS
        convert = {"A": refuse_long} if self.converts else None
        options = {"errors": errors, "skipped": skipped, "convert": convert}
        self.scanner = module.Scanner(self.text, hooks=Hooks(module), **options)
        self.model, self.marks = Model(reference.Place()), []

    def wanted(self, model):
        """The next token, None or the offset of an error; and the place after that."""
        if model.blame is not None:
            return model.blame, model.place
        token, place = reference.step(self.spec, self.text, model.place)
        while token and token.skipped and not self.skipped:
            token, place = reference.step(self.spec, self.text, place)
        if token and self.converts and token.kind == "A" and token.end - token.start > 1:
            stop = place if place.queue else replace(place, start=token.start)
            token = reference.Token("ERROR", token.start, token.end, blame=token.start, stop=stop)
        if token and token.kind == "ERROR" and self.strict:
            return token.blame, token.stop
        return token and token[:4], place

    def attempt(self, call):
        try:
            token = call()
        except self.module.LexError as error:
            return None, error.offset
        return token, token and (token.kind, token.start, token.end, token.skipped)

    def look(self, model, call):
        """Check what a call finds at a place, and that it is the same object each time."""
        (token, found), (wanted, place) = self.attempt(call), self.wanted(model)
        assert found == wanted
        if model.rest is None:
            previous = token if token and not token.skipped else model.previous
            model.token, blame = token, wanted if isinstance(wanted, int) else None
            model.rest = Model(place, previous, blame=blame)
        assert token is model.token

    @rule(count=st.integers(1, 4))
    def next(self, count):
        for _ in range(count):
            if self.model.blame is not None:
                assert next(self.scanner, None) is None
                return
            self.look(self.model, lambda: next(self.scanner, None))
            self.model = self.model.rest

    @rule(ahead=st.integers(0, 3))
    def peek(self, ahead):
        self.attempt(lambda: self.scanner.peek(ahead))
        model = self.model
        for count in range(ahead + 1):
            self.look(model, lambda count=count: self.scanner.peek(count))
            model = model.rest

    @rule()
    def mark(self):
        self.marks.append((self.scanner.mark(), self.model))

    @precondition(lambda self: self.marks)
    @rule(data=st.data())
    def reset(self, data):
        mark, self.model = self.marks[data.draw(st.integers(0, len(self.marks) - 1))]
        self.scanner.reset(mark)

    @precondition(lambda self: self.model.blame is None)
    @rule(duplicate=st.sampled_from([copy.copy, copy.deepcopy]))
    def copy(self, duplicate):
        self.scanner = duplicate(self.scanner)
        self.model = Model(self.model.place, self.model.previous)

    @rule(shift=st.integers(-6, 3))
    def seek(self, shift):
        offset = min(max(self.model.place.start + shift, 0), len(self.text))
        self.scanner.seek(offset)
        self.model = Model(self.model.place.sought(offset), self.model.previous)

    @rule(word=st.sampled_from(["push", "goto", "pop"]), number=st.integers(0, 2))
    def change_mode(self, word, number):
        place, name = self.model.place, list(self.spec.modes)[number % len(self.spec.modes)]
        stack = reference.changed(place.stack, [f"{word} {name}"], place.start)
        if stack is None:
            with pytest.raises(IndexError):
                self.scanner.pop_mode()
            return
        if word == "pop":
            self.scanner.pop_mode()
        else:
            (self.scanner.push_mode if word == "push" else self.scanner.set_mode)(name)
        self.model = Model(replace(place, stack=stack), self.model.previous)

    @invariant()
    def stands_where_the_reference_does(self):
        scanner, place = self.scanner, self.model.place
        assert (scanner.position, scanner.modes) == (place.start, place.modes)
        assert scanner.previous is self.model.previous


def test_any_mix_of_calls_follows_the_reference():
    run_state_machine_as_test(Parser, settings=settings(stateful_step_count=40))


def nothing(token, lexer):
    pass


def kinds(tokens):
    return " ".join(token.kind for token in tokens)


def test_no_hook_guard_or_converter_runs_twice():
    seen = []
    module = lexgen.compile(BLOCKS + 'when g { K = "k" }\nW = /[a-z]/ -> call h')
    hooks = SimpleNamespace(g=lambda t, _: seen.append("g"), h=lambda t, _: seen.append(t.text))
    scanner = module.Scanner("a\n k b", hooks=hooks, convert={"W": lambda _: seen.append("c")})
    mark = scanner.mark()
    assert seen == []
    for count in (3, 1, 9, 9):
        scanner.peek(count), next(scanner), scanner.reset(mark)
    assert "".join(seen) == "acgkcbc"


def test_marks_deep_in_modes_and_levels():
    text = "".join(f"{' ' * n}x{'(' * n}{')' * n}\n" for n in [*range(80), 3, 0])
    scanner, stops = python_tokens.Scanner(text), []
    while scanner.peek():
        stops.append((scanner.mark(), scanner.modes, next(scanner)))
    assert details(token for *_, token in stops) == details(python_tokens.tokenize(text))
    for index in range(len(stops) - 200, len(stops), 3):
        scanner.reset(stops[index][0]), scanner.seek(scanner.position)
        assert (scanner.modes, list(scanner)) == (stops[index][1], [t for *_, t in stops[index:]])


def test_only_its_own_marks_and_those_of_its_copies_are_taken():
    scanner = json_tokens.Scanner("1 2")
    twin, mark = copy.deepcopy([scanner, scanner.mark()])
    next(twin), twin.reset(mark)
    assert next(twin).text == "1"
    for other in (json_tokens.Scanner("1 2").mark(), python_tokens.Scanner("").mark(), 0, None):
        with pytest.raises(ValueError, match="no mark of this scanner"):
            scanner.reset(other)


def test_the_arguments_of_peek():
    scanner = json_tokens.Scanner("1 2")
    assert (scanner.peek(ahead=1).text, scanner.peek(10**30)) == ("2", None)
    with pytest.raises(ValueError, match="back"):
        scanner.peek(-1)
    for call in (lambda: scanner.peek(1.5), lambda: scanner.peek(back=1)):
        with pytest.raises(TypeError):
            call()


class Value:
    def __init__(self, text):
        pass


@pytest.mark.parametrize("rule", ["", 'LONG = "<" -> until ">"', 'LONG = "<>" -> call h'])
def test_only_a_mark_holds_the_tokens_behind(rule):
    module, hooks = lexgen.compile(WORDS + rule), SimpleNamespace(h=nothing)
    scanner = module.Scanner("<>" * bool(rule) + "a " * 50, convert={"WORD": Value}, hooks=hooks)
    mark = scanner.mark()
    values = [weakref.ref(token.value) for token in scanner if token.kind == "WORD"]
    assert all(value() for value in values)
    del mark
    assert sum(bool(value()) for value in values) <= 2


def test_a_mark_far_back_can_be_dropped():
    scanner = json_tokens.Scanner("[" * 300_000)
    mark = scanner.mark()
    assert sum(1 for _ in scanner) == 300_000
    del mark, scanner


def test_previous_is_what_a_new_scanner_needs():
    module = lexgen.compile(WORDS + 'when after NUMBER { UNIT = "%" }\nREST = "%"')
    options = {"errors": "token", "skipped": True, "convert": {"NUMBER": int}}
    scanner = module.Scanner("1x %", **options)
    assert (scanner.previous, next(scanner).kind, next(scanner).kind) == (None, "ERROR", "SPACE")
    resumed = module.Scanner("1x %", start=scanner.position, previous=scanner.previous, **options)
    assert (resumed.previous.text, kinds(resumed), kinds(scanner)) == ("1x", "UNIT", "UNIT")


@pytest.mark.parametrize("how", ["seek", "error", "keep"])
def test_a_guard_is_asked_again_where_the_text_is_read_again(how):
    def called(token, lexer):
        hooks.on = False
        if how == "keep":
            lexer.keep(1)
        elif how == "error":
            raise token.error("no")

    hooks = SimpleNamespace(on=True, g=lambda *_: hooks.on, h=called)
    module = lexgen.compile('AT = "@" -> more\nwhen g { KEY = "a" -> call h }\nWORD = /[a-z]/')
    scanner = module.Scanner("@a", hooks=hooks)
    if how == "error":
        raised(module.LexError, next, scanner)
    else:
        assert (next(scanner) if how == "keep" else scanner.peek()).kind == "KEY"
    if how != "keep":
        scanner.seek(scanner.position)
    assert kinds(scanner) == "WORD"


def test_the_last_token_stays_after_a_failed_conversion():
    module = lexgen.compile(WORDS + 'unless after NUMBER { REGEX = "/b/" }\nSIGN = /[\\/=]/')
    scanner = module.Scanner("a a 1x /b/ c =", convert={"NUMBER": int})
    raised(module.LexError, list, scanner)
    scanner.seek(6)
    assert next(scanner).kind == "SIGN"


@pytest.mark.parametrize("start", ["tokenize", "Scanner"])
@pytest.mark.parametrize("hook", [nothing, lambda t, _: [t], lambda _, lexer: lexer.keep(1)])
def test_after_never_sees_a_kind_that_the_caller_assigns(hook, start):
    spec = 'kinds T\nskip H = "#" -> call h\nwhen after T { REGEX = "/" }\nDIVIDE = "/"\nW = "a"'
    tokens = getattr(lexgen.compile(spec), start)("a#/", hooks=SimpleNamespace(h=hook))
    next(tokens).kind = "T"
    assert kinds(tokens) == "DIVIDE"


@pytest.mark.parametrize("start", ["tokenize", "Scanner"])
def test_stop_iteration_from_a_converter_is_not_the_end(start):
    with pytest.raises(RuntimeError, match="StopIteration"):
        list(getattr(json_tokens, start)("1", convert={"NUMBER": lambda _: next(iter(()))}))


@pytest.mark.parametrize("rule", ['BANG = "!"', 'BANG = "!" -> call h'])
def test_an_interrupt_ends_a_stream_aloud_and_leaves_a_scanner_where_it_was(rule):
    def interrupt(text):
        if interrupts and interrupts.pop():
            raise KeyboardInterrupt

    module, interrupts = lexgen.compile(WORDS + rule), [True, True]
    options = {"convert": {"BANG": interrupt}, "hooks": SimpleNamespace(h=nothing)}
    stream, scanner = module.StreamScanner(**options), module.Scanner("1 ! 2", **options)
    raised(KeyboardInterrupt, lambda: list(stream.feed("1 ! 2 ")))
    with pytest.raises(RuntimeError, match="KeyboardInterrupt has ended this stream"):
        list(stream.close())
    raised(KeyboardInterrupt, list, scanner)
    assert kinds(scanner) == "BANG NUMBER"


@pytest.mark.parametrize("who", ["g", "h", "converter", "chunks"])
def test_code_that_calls_its_own_iterator_and_goes_on_loses_no_token(who):
    def meddle(*_):
        with pytest.raises(ValueError, match="already executing"):
            next(tokens)

    def chunks():
        for char in "a<>aa":
            yield (who == "chunks" and meddle()) or char

    rules = {"g": 'unless g { A = "a" }', "h": 'A = "a" -> call h'}.get(who, 'A = "a"')
    module = lexgen.compile(rules + '\nB = "<" -> until ">"')
    convert = {"A": meddle, "B": meddle} if who == "converter" else None
    tokens = module.tokenize(chunks(), hooks=SimpleNamespace(g=meddle, h=meddle), convert=convert)
    assert kinds(tokens) == "A B A A"


def test_ply_loses_no_token_after_a_converters_error():
    lexer = ply.Lexer(json_tokens, convert={"NUMBER": int})
    lexer.input("1 2.5 3 4")
    lexer.token(), raised(json_tokens.LexError, lexer.token)
    assert [lexer.lexpos, *(token.value for token in lexer)] == [5, 3, 4]


@pytest.mark.parametrize("text", ["ab", "a?", "a!"])
@pytest.mark.parametrize("start", ["tokenize", "Scanner", "scan", "StreamScanner"])
def test_a_scan_with_hooks_is_freed_at_once(start, text):
    class State:
        g = staticmethod(nothing)

        @staticmethod
        def h(token, lexer):
            if token.text == "!":
                raise token.error("no")
            return [token]

    module, hooks = lexgen.compile("unless g { W = /[a-z!]/ -> call h }"), State()
    watch = weakref.ref(hooks)
    gc.disable()
    try:
        try:
            if start == "StreamScanner":
                list(module.StreamScanner(hooks=hooks).feed(text))
            else:
                list(getattr(module, start)(text, hooks=hooks))
        except module.LexError:
            assert text != "ab"
        del hooks
        assert watch() is None
    finally:
        gc.enable()


def test_an_error_token_has_no_captures():
    module = lexgen.compile('BAD = x:"c" "a" -> keep x, error "bad"\nA = "a"')
    token = next(module.tokenize("caa", errors="token"))
    assert (token.groupdict(), copy.copy(token).groupdict()) == ({}, {})
    raised(IndexError, token.span, "x")


def test_max_pending_does_not_depend_on_the_cuts():
    module, text = lexgen.compile('N = "\\n"\nW = /[ab]+/\nC = " c"'), "a\n abbb a"
    for chunks in [list(text), *([text[:at], text[at:]] for at in range(len(text)))]:
        tokens, error = outcome(module, chunks, errors="token", max_pending=4)
        assert (len(tokens), error[0]) == (2, 2)


def test_a_hook_may_undo_the_goto_of_a_rule_that_keeps_nothing():
    def undo(token, lexer):
        if times and times.pop():
            lexer.set_mode("main")

    module = lexgen.compile('A = "a" -> keep 0, goto m, call h\nmode m { B = "a" }')
    times, hooks = [True], SimpleNamespace(h=undo)
    assert pairs(module.tokenize("a", hooks=hooks)) == [("A", ""), ("A", ""), ("B", "a")]
    times = [True] * 9
    with pytest.raises(module.LexError, match="again and again"):
        list(module.tokenize("a", hooks=hooks))
