// Prints a position's best move: best_move FOLDER FEN
#include <antibase.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: best_move FOLDER FEN");
  const antibase::Tablebase tables(argv[1]);
  const std::vector<antibase_move> moves = tables.ranked_moves(antibase::Tablebase::parse_fen(argv[2]));
  if (!moves.empty()) std::cout << "best move " << moves[0].uci << ", dtz " << moves[0].dtz << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
