"""Validation: read a game, prove its connectors and rules, and draw every face."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from cardgen.connectors.check import check_connectors
from cardgen.connectors.verdicts import CheckResult
from cardgen.diagnostics import CardgenError, Diagnostic, Fault, counted, has_errors, quoted, suggest
from cardgen.files import GameFiles, shown
from cardgen.games.registry import load_rules
from cardgen.model.edition import edition
from cardgen.model.game import Game
from cardgen.pipeline.results import Report
from cardgen.progress import Progress, no_progress
from cardgen.render.rendered import Bleeds, RenderedGame
from cardgen.spec.find_game import Source, locate
from cardgen.spec.game_yaml import read_game
from cardgen.spec.languages import find_language, find_untranslated

if TYPE_CHECKING:
    from cardgen.pipeline.check_claims import DecidedClaim
    from cardgen.render.cache import FaceCache
    from cardgen.render.render_game import RenderResult
    from cardgen.rules.engine import Engine, LoadedRules


@dataclass(frozen=True, slots=True, kw_only=True)
class Validation(Report):
    """A report, with as much of the game as could be read and drawn. `files` are all that were looked for."""

    game: Game | None = None
    rules: LoadedRules | None = None
    rendered: RenderedGame | None = None
    editions: Mapping[str, RenderedGame] = field(default_factory=dict)
    """The translations, by language, if all were asked for. `game` is always in the first language."""
    claims: tuple[DecidedClaim, ...] = ()
    joins_proved: tuple[str, ...] = ()
    """The lines of `proved` that say of a connector that each of its sides can join."""
    files: frozenset[Path] = frozenset()

    @property
    def engine(self) -> Engine | None:
        return self.rules.engine if self.rules else None

    def report(self) -> Report:
        return Report(name=self.name, diagnostics=self.diagnostics, proved=self.proved, notes=self.notes)


def validate_game(
    game: str | PathLike[str] | Source,
    root: Path | None = None,
    *,
    trust: bool = False,
    draw: bool = True,
    bleeds: Bleeds | None = None,
    low_ink: bool = False,
    draft: bool = False,
    progress: Progress = no_progress,
    cache: FaceCache | None = None,
    language: str | None = None,
    every_language: bool = False,
) -> Validation:
    """Find every problem of a game, root causes first. Raises CardgenError for no such game, or a newer format.

    It draws the edition in `language`, by default the first, and with `every_language` the translations too.
    """
    source = game if isinstance(game, Source) else locate(game)
    validation = checked = _check_rules(_read(source, root), trust)
    first = checked.game
    # Templates draw from the engine's facts, so under unknown rules each would only raise a false alarm.
    if draw and first and (first.rules is None or checked.rules):
        from cardgen.render.render_game import render_game

        render = partial(render_game, bleeds=bleeds or Bleeds(), low_ink=low_ink, draft=draft, progress=progress)
        validation = _check_edition(checked, _chosen_language(first, language), render, cache)
        for other in first.languages[1:] if every_language else ():
            translated = _check_edition(checked, other, render, cache and cache.edition(other))
            validation = _with_translation(validation, translated)
    if draw:
        validation = _check_claims(validation, progress)
    return replace(validation, diagnostics=filter_diagnostics(validation.diagnostics, validation.game))


def locate_all(games: Iterable[str | PathLike[str]]) -> list[Source]:
    """Find each game, once. All are found before any is read, so that a mistyped name costs no wait."""
    return list({source.path: source for source in map(locate, games)}.values())


def filter_diagnostics(diagnostics: Iterable[Diagnostic], game: Game | None) -> tuple[Diagnostic, ...]:
    """Each problem once, errors first, without the warnings that the game ignores."""
    ignored = game.ignore if game else frozenset()
    kept = (found for found in dict.fromkeys(diagnostics) if found.severity == "error" or found.code not in ignored)
    # The sort is stable, so the earlier stages, whose faults cause the later ones, stay in front.
    return tuple(sorted(kept, key=lambda found: found.severity != "error"))


def _read(source: Source, root: Path | None) -> Validation:
    result = read_game(source, root)
    return Validation(
        name=result.game.name if result.game else shown(source.path),
        game=result.game,
        diagnostics=result.diagnostics,
        notes=result.notes,
        files=result.files,
    )


def _check_rules(validation: Validation, trust: bool) -> Validation:
    game = validation.game
    if game is None:
        return validation
    joins = check_connectors(game)
    validation = _with_result(replace(validation, joins_proved=joins.proved), joins)
    files = GameFiles(game.folder, game.root)
    try:
        rules = load_rules(game, files, trust)
    except Fault as fault:
        return _with_result(validation, CheckResult((fault.diagnostic,)))
    if rules is None:
        return validation
    notes = (rules.refusal.message,) if rules.refusal else ()
    validation = replace(validation, rules=rules, files=validation.files | files.seen, notes=validation.notes + notes)
    return _with_result(validation, rules.checked)


def _chosen_language(game: Game, language: str | None) -> str:
    """Raises CardgenError if the game is not in that language."""
    if language is None:
        return game.language
    if (found := find_language(language, game.languages)) is None:
        hint = suggest(language, game.languages) if game.languages else "list its `languages` in game.yaml"
        raise CardgenError(f"--lang: {game.name} has no edition in {quoted(language)}", hint)
    return found


def _check_edition(
    validation: Validation, language: str, render: Callable[..., RenderResult], cache: FaceCache | None
) -> Validation:
    """Draw one edition of the game, and check its rulebook."""
    assert validation.game is not None
    game = edition(validation.game, language)
    # An example of play on faulty cards would only repeat their faults.
    engine = None if has_errors(validation.diagnostics) else validation.engine
    if game.is_translated:
        validation = _with_result(validation, CheckResult(tuple(find_untranslated(validation.game, language))))
    result = render(game, validation.engine, cache=cache)
    validation = replace(validation, rendered=result.rendered, files=validation.files.union(result.files))
    codes = {found.code for found in (*validation.diagnostics, *result.diagnostics)}
    if game.is_translated and "untranslated" not in codes:  # Or it would be reported twice.
        from cardgen.render.untranslated_words import untranslated_words

        validation = _with_result(validation, CheckResult(tuple(untranslated_words(result.rendered))))
    complete = not has_errors((*validation.diagnostics, *result.diagnostics))
    summary = (_render_summary(result.rendered),) if complete else ()
    return _check_rulebook(_with_result(validation, CheckResult(result.diagnostics, summary)), engine)


def _with_translation(validation: Validation, translated: Validation) -> Validation:
    """The validation with what a translation adds to it. A fault of all editions stands once."""
    assert translated.rendered is not None
    language = translated.rendered.game.language
    known = {(found.code, found.file, found.line, found.column) for found in validation.diagnostics}
    known = {place for place in known if place[0] not in ("untranslated", "same-words")}  # Each language has its own.
    added = (
        found for found in translated.diagnostics if (found.code, found.file, found.line, found.column) not in known
    )
    own = tuple(
        found if found.code == "untranslated" else replace(found, message=f"in {language}, {found.message}")
        for found in added
    )
    validation = replace(
        validation,
        editions={**validation.editions, language: translated.rendered},
        files=validation.files | translated.files,
    )
    return _with_result(
        validation, CheckResult(own, tuple(fact for fact in translated.proved if fact not in validation.proved))
    )


def _check_claims(validation: Validation, progress: Progress) -> Validation:
    if validation.game is None or not any(connector.claims for connector in validation.game.connectors):
        return validation
    from cardgen.pipeline.check_claims import claims_result, decide_claims

    decided = decide_claims(validation.game, validation.rendered, validation.diagnostics, progress)
    return _with_result(replace(validation, claims=decided), claims_result(decided))


def _check_rulebook(validation: Validation, engine: Engine | None) -> Validation:
    if validation.rendered is None or validation.rendered.game.rulebook is None:
        return validation
    from cardgen.rulebook.parse import check_rulebook

    diagnostics, files = check_rulebook(validation.rendered, engine)
    return _with_result(replace(validation, files=validation.files | files), CheckResult(diagnostics))


def _with_result(validation: Validation, result: CheckResult) -> Validation:
    return replace(
        validation, diagnostics=validation.diagnostics + result.diagnostics, proved=validation.proved + result.proved
    )


def _render_summary(rendered: RenderedGame) -> str:
    designs = [design for drawn in rendered.decks for design in drawn.designs]
    cards = counted(sum(drawn.count for drawn in rendered.decks), "card")
    boards = f" and {counted(len(rendered.boards), 'board')}" if rendered.boards else ""
    boards += f" and {counted(len(rendered.pages), 'page')}" if rendered.pages else ""
    language = f" in {rendered.game.language}" if rendered.game.languages[1:] else ""
    return f"drew {cards} ({counted(len(designs), 'design')}){boards}{language}"
