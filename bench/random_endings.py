"""Random positions for the benchmarks, from the seed of the module `random`."""

import random

import chess
import chess.variant


def random_ending(men: int) -> chess.Board:
    """Returns a position whose men have random kinds and colours, and in which the game is not over."""
    while True:
        board = chess.variant.AntichessBoard(None)
        for square in random.sample(chess.SQUARES, men):
            board.set_piece_at(square, chess.Piece.from_symbol(random.choice("KQRBNPkqrbnp")))
        board.turn = random.random() < 0.5
        if not board.pawns & chess.BB_BACKRANKS and not board.is_game_over():
            return board
