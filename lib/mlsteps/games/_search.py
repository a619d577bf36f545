"""Minimax, which looks at everything, and alpha-beta, which gets the same answer."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple

from mlsteps.constraints import Constrained, Constraints, Integer
from mlsteps.games._game import Game, Move, State

# Searches recurse, and this stays well inside Python's own limit.
_LONGEST_GAME = 200


class Decision(NamedTuple):
    """A position's ``value``, the first best ``move``, and the ``nodes`` visited.

    ``move`` is None if the game is over.

    >>> from mlsteps.games import TreeGame
    >>> value, move, nodes = minimax(TreeGame([1, 4, 4]))
    >>> value, move, nodes
    (4, 1, 4)
    """

    value: float
    move: Any
    nodes: int


class SearchStep(NamedTuple):
    """One moment of a search, at the node that the moves of ``path`` lead to.

    The ``event`` is ``"enter"``, when the node has no ``value`` yet, or ``"leave"``.
    On leaving, ``move`` is the best one found and ``skipped`` holds those cut off.
    ``alpha`` and ``beta`` are those that the node was given. A value that is not
    strictly between them is only a bound on the true one.

    >>> from mlsteps.games import TreeGame
    >>> steps = alpha_beta_steps(TreeGame([[3, 5], [2, 9]]))
    >>> [(s.path, s.value, s.alpha, s.skipped) for s in steps if s.skipped]
    [((1,), 2, 3, (1,))]
    """

    event: Literal["enter", "leave"]
    path: tuple[Any, ...]
    state: Any
    alpha: float
    beta: float
    value: float = math.nan
    move: Any = None
    skipped: tuple[Any, ...] = ()


def minimax(
    game: Game[State, Move],
    state: State | None = None,
    *,
    depth: int | None = None,
    evaluate: Callable[[State], float] | None = None,
) -> Decision:
    """Search every line of play from ``state``, by default the opening position.

    With a ``depth``, look only that many moves ahead, and guess the value to Max of an
    unfinished position there by ``evaluate(state)``. A line of play longer than 200
    moves is refused.

    >>> from mlsteps.games import TicTacToe
    >>> minimax(TicTacToe(), "XX.OO....")
    Decision(value=1, move=2, nodes=157)
    """
    horizon = _Horizon(game, depth, evaluate)

    def search(state: State, ply: int) -> Decision:
        if not (moves := horizon.moves(state, ply)):
            return Decision(horizon.value(state), None, 1)
        replies = [search(game.play(state, move), ply + 1) for move in moves]
        values = [reply.value for reply in replies]
        best = max(values) if game.max_to_move(state) else min(values)
        nodes = 1 + sum(reply.nodes for reply in replies)
        return Decision(best, moves[values.index(best)], nodes)

    return search(game.start if state is None else state, 0)


def alpha_beta(
    game: Game[State, Move],
    state: State | None = None,
    *,
    depth: int | None = None,
    evaluate: Callable[[State], float] | None = None,
    order: Callable[[State, Sequence[Move]], Iterable[Move]] | None = None,
) -> Decision:
    """Find ``minimax``'s value, skipping the moves that cannot affect it.

    ``order(state, moves)`` returns the moves in the order in which to try them. The
    sooner good moves come, the more is skipped.

    >>> from mlsteps.games import TicTacToe
    >>> alpha_beta(TicTacToe())
    Decision(value=0, move=0, nodes=18297)
    """
    steps = alpha_beta_steps(game, state, depth=depth, evaluate=evaluate, order=order)
    nodes = 0
    for step in steps:
        nodes += step.event == "enter"
    return Decision(step.value, step.move, nodes)


def alpha_beta_steps(
    game: Game[State, Move],
    state: State | None = None,
    *,
    depth: int | None = None,
    evaluate: Callable[[State], float] | None = None,
    order: Callable[[State, Sequence[Move]], Iterable[Move]] | None = None,
) -> Iterator[SearchStep]:
    """Yield a ``SearchStep`` each time that ``alpha_beta`` enters or leaves a node.

    >>> from mlsteps.games import TreeGame
    >>> [(step.event, step.path) for step in alpha_beta_steps(TreeGame([7]))]
    [('enter', ()), ('enter', (0,)), ('leave', (0,)), ('leave', ())]
    """
    horizon = _Horizon(game, depth, evaluate, order)

    def search(
        state: State, path: tuple[Move, ...], alpha: float, beta: float
    ) -> Generator[SearchStep, None, float]:
        yield (entry := SearchStep("enter", path, state, alpha, beta))
        if not (moves := horizon.moves(state, len(path))):
            value = horizon.value(state)
            yield entry._replace(event="leave", value=value)
            return value
        maximizing, values = game.max_to_move(state), []
        for move in moves:
            value = yield from search(
                game.play(state, move), (*path, move), alpha, beta
            )
            values.append(value)
            if maximizing:
                alpha = max(alpha, value)
            else:
                beta = min(beta, value)
            if alpha >= beta:  # A cut-off: the other player would avoid this state.
                break
        best = max(values) if maximizing else min(values)
        chosen, skipped = moves[values.index(best)], tuple(moves[len(values) :])
        yield entry._replace(event="leave", value=best, move=chosen, skipped=skipped)
        return best

    return search(game.start if state is None else state, (), -math.inf, math.inf)


@dataclass(frozen=True)
class _Horizon(Constrained):
    """Which moves a search tries, in what order, and its values where it stops."""

    game: Game[Any, Any]
    depth: int | None
    evaluate: Callable[[Any], float] | None
    order: Callable[[Any, Sequence[Any]], Iterable[Any]] | None = None

    constraints: ClassVar[Constraints] = {"depth": Integer(at_least=1) | None}

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.game, list | tuple | dict):
            raise TypeError("To search a tree of values, wrap it: TreeGame(tree).")
        if (self.depth is None) != (self.evaluate is None):
            raise ValueError("depth and evaluate go together: give both or neither.")

    def moves(self, state: Any, ply: int) -> list[Any]:
        moves = [] if ply == self.depth else list(self.game.moves(state))
        if moves and ply >= _LONGEST_GAME:
            raise ValueError(
                f"A line of play passed {_LONGEST_GAME} moves, so the game may never "
                "end. Limit the search with depth and evaluate."
            )
        if self.order is None or not moves:
            return moves
        ordered = list(self.order(state, moves.copy()))
        if len(ordered) != len(moves) or any(move not in ordered for move in moves):
            raise ValueError(f"order must return each of {moves} once; got {ordered}.")
        return ordered

    def value(self, state: Any) -> float:
        if self.evaluate is not None and list(self.game.moves(state)):
            value = self.evaluate(state)
        else:
            value = self.game.utility(state)
        if math.isnan(value):
            raise ValueError(f"The value of position {state!r} is NaN.")
        return value
