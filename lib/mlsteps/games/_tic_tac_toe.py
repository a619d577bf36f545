"""The rules of tic-tac-toe."""

from functools import cache
from typing import Any

import pandas as pd

from mlsteps.games._game import reachable

_ROWS = ((0, 1, 2), (3, 4, 5), (6, 7, 8))
_COLUMNS = ((0, 3, 6), (1, 4, 7), (2, 5, 8))
_DIAGONALS = ((0, 4, 8), (2, 4, 6))
_SQUARES = [
    f"{row}_{column}"
    for row in ("top", "middle", "bottom")
    for column in ("left", "middle", "right")
]


class TicTacToe:
    """X is Max and moves first. A win is worth 1, a draw 0 and a loss -1.

    A state is a string of nine squares in reading order, each ``X``, ``O`` or ``.``,
    and a move is the number of an empty square, from 0 to 8.

    >>> game = TicTacToe()
    >>> game.play("XX.OO....", 2), game.utility("XXXOO....")
    ('XXXOO....', 1)
    """

    #: The empty board.
    start = "." * 9
    #: The eight triples of squares that win.
    lines = _ROWS + _COLUMNS + _DIAGONALS

    def moves(self, state: str) -> tuple[int, ...]:
        return _read(state)[0]

    def play(self, state: str, move: int) -> str:
        if move not in self.moves(state):
            raise ValueError(f"Square {move!r} cannot be played in {state!r}.")
        mark = "X" if self.max_to_move(state) else "O"
        return state[:move] + mark + state[move + 1 :]

    def max_to_move(self, state: str) -> bool:
        return state.count(".") % 2 == 1

    def utility(self, state: str) -> int:
        return _read(state)[1]

    def endgames(self) -> "tuple[pd.DataFrame, pd.Series[Any]]":
        """The 958 final boards, and whether X has won: the data set of Aha (1991).

        >>> X, y = TicTacToe().endgames()
        >>> X.columns[0], sorted(set(X.top_left)), int((y == "yes").sum())
        ('top_left', ['blank', 'o', 'x'], 626)
        """
        boards = [state for state in reachable(self) if not self.moves(state)]
        words = {"X": "x", "O": "o", ".": "blank"}
        cells = [[words[mark] for mark in board] for board in boards]
        won = ["yes" if self.utility(board) == 1 else "no" for board in boards]
        return pd.DataFrame(cells, columns=_SQUARES), pd.Series(won, name="x_wins")


def _read(board: str) -> tuple[tuple[int, ...], int]:
    """The legal moves and the utility."""
    if not isinstance(board, str) or len(board) != 9 or board.strip("XO."):
        raise ValueError(
            f"A board is a string of nine of 'X', 'O' and '.'; got {board!r}."
        )
    return _moves_and_utility(board)


@cache  # Few boards exist.
def _moves_and_utility(board: str) -> tuple[tuple[int, ...], int]:
    lines = {board[a] + board[b] + board[c] for a, b, c in TicTacToe.lines}
    x_won, o_won = "XXX" in lines, "OOO" in lines
    lead = board.count("X") - board.count("O")
    if lead not in (0, 1) or (x_won and lead == 0) or (o_won and lead == 1):
        raise ValueError(
            f"{board!r} cannot arise: X moves first, turns alternate, a win ends it."
        )
    empty = tuple(square for square, mark in enumerate(board) if mark == ".")
    return (() if x_won or o_won else empty), x_won - o_won
