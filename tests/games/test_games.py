import math
from collections import Counter
from functools import cache

import numpy as np
import pytest

from mlsteps.games import (
    TicTacToe,
    TreeGame,
    alpha_beta,
    alpha_beta_steps,
    minimax,
    reachable,
)

GAME = TicTacToe()


class Endless:
    start = 0
    moves = staticmethod(lambda state: [1])
    play = staticmethod(lambda state, move: state + move)
    max_to_move = staticmethod(lambda state: True)


def test_the_published_counts_of_games():
    @cache
    def endings(board):
        if not GAME.moves(board):
            return Counter([(GAME.utility(board), 9 - board.count("."))])
        return sum((endings(GAME.play(board, m)) for m in GAME.moves(board)), Counter())

    games = list(endings(GAME.start).elements())
    assert Counter(u for u, _ in games) == {1: 131_184, -1: 77_904, 0: 46_080}
    lengths = {5: 1_440, 6: 5_328, 7: 47_952, 8: 72_576, 9: 127_872}
    assert Counter(length for _, length in games) == lengths


def test_the_published_counts_of_positions():
    def canonical(board):
        grid = np.reshape(list(board), (3, 3))
        return min(
            "".join(np.rot90(g, k).flat) for g in (grid, grid.T) for k in range(4)
        )

    boards = reachable(GAME)
    final = [board for board in boards if not GAME.moves(board)]
    assert Counter(map(GAME.utility, final)) == {1: 626, -1: 316, 0: 16}
    assert len(set(map(canonical, boards))) == 765
    assert Counter(map(GAME.utility, set(map(canonical, final)))) == {
        1: 91,
        -1: 44,
        0: 3,
    }


def test_the_game_is_a_draw_in_a_tree_of_the_published_size():
    assert minimax(GAME) == (0, 0, 549_946)
    assert alpha_beta(GAME) == (0, 0, 18_297)


def test_the_searches_decide_as_backward_induction_does():
    value = {}
    for board in reversed(reachable(GAME)):
        options = {move: value[GAME.play(board, move)] for move in GAME.moves(board)}
        choose = max if GAME.max_to_move(board) else min
        move = choose(options, key=options.get, default=None)
        value[board] = options.get(move, GAME.utility(board))
        assert alpha_beta(GAME, board)[:2] == (value[board], move)
        # Minimax would walk the same endings again from every earlier position.
        if board.count(".") <= 4:
            assert minimax(GAME, board)[:2] == (value[board], move)


@pytest.mark.parametrize("seed", range(30))
def test_searches_agree_with_array_reductions_on_random_trees(seed):
    rng = np.random.default_rng(seed)
    values = leaves = rng.integers(6, size=rng.integers(1, 4, size=5))
    for level in reversed(range(5)):
        values = values.min(axis=level) if level % 2 else values.max(axis=level)
    game = TreeGame(leaves)
    shuffled = alpha_beta(game, order=lambda state, moves: rng.permutation(moves))
    assert minimax(game).value == alpha_beta(game).value == shuffled.value == values
    assert minimax(game, (shuffled.move,)).value == values

    for step in alpha_beta_steps(game):
        if step.event == "leave":
            truth = minimax(game, step.state).value
            assert truth >= step.value or step.value <= step.alpha
            assert truth <= step.value or step.value >= step.beta


@pytest.mark.parametrize(("width", "height"), [(2, 5), (3, 4), (5, 3)])
def test_the_best_order_reads_as_few_leaves_as_knuth_and_moore_proved(width, height):
    game = TreeGame(np.random.default_rng(0).random((width,) * height))

    def best_first(state, moves):
        def value(move):
            return minimax(game, (*state, move)).value

        return sorted(moves, key=value, reverse=game.max_to_move(state))

    paths = {step.path for step in alpha_beta_steps(game, order=best_first)}
    expected = width ** math.ceil(height / 2) + width ** (height // 2) - 1
    assert sum(len(path) == height for path in paths) == expected


@pytest.mark.parametrize("search", [minimax, alpha_beta])
def test_a_depth_limit_guesses_only_unfinished_positions(search):
    game = TreeGame([[9, 9], 4, [0, 0]])
    assert search(game, depth=1, evaluate={(0,): 1, (2,): 5}.get) == (5, 2, 4)
    assert search(game, depth=1, evaluate=lambda state: -math.inf) == (4, 1, 4)
    assert search(TreeGame([[1]]), depth=1, evaluate=lambda s: -math.inf).move == 0


def test_a_finished_game_has_no_move():
    assert alpha_beta(GAME, "XXXOO....") == (1, None, 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: minimax(GAME, "xo"), "nine of"),
        (lambda: minimax(GAME, "XX......."), "cannot arise"),
        (lambda: minimax(GAME, "XXXOOO..."), "cannot arise"),
        (lambda: GAME.play("X........", 0), "Square 0"),
        (lambda: minimax(GAME, depth=2), "both or neither"),
        (lambda: alpha_beta(GAME, depth=0, evaluate=len), "depth"),
        (lambda: alpha_beta(GAME, depth=1, evaluate=lambda s: math.nan), "NaN"),
        (lambda: alpha_beta(GAME, order=lambda s, moves: moves[1:]), "order must"),
        (lambda: minimax(TreeGame([[1], []])), r"leaf at \(1,\)"),
        (lambda: minimax(Endless()), "200 moves"),
        (lambda: alpha_beta(Endless()), "200 moves"),
        (lambda: reachable(Endless(), limit=10), "limit=10"),
    ],
)
def test_misuse_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_bare_list_is_told_to_become_a_game():
    with pytest.raises(TypeError, match="TreeGame"):
        minimax([[3, 5], [2, 9]])


def test_a_board_as_a_list_is_told_to_be_a_string():
    with pytest.raises(ValueError, match="A board is a string"):
        minimax(TicTacToe(), list("XX.OO...."))


def test_moves_may_come_from_a_generator_under_a_depth_limit():
    class Lazy(TicTacToe):
        def moves(self, state):
            yield from super().moves(state)

    found = minimax(Lazy(), "XX.OO....", depth=1, evaluate=lambda state: 0)
    assert (found.value, found.move) == (1, 2)
