// The search's parameters, tuned by playing games. Depths are in sixteenths of a ply, and move penalties are in
// sixteenths of a bit (see OrderedMove in move_order.h).
#pragma once

namespace antibase::engine::tuning {

// The depth that a move costs when there are only two, three or four legal moves, and the extension for an offer.
inline constexpr int kCostOfTwo = 4;
inline constexpr int kCostOfThree = 8;
inline constexpr int kCostOfFour = 12;
inline constexpr int kOfferExtension = 6;

// The network evaluates a position with captures only if it has at least this many, in the main search and in the
// quiescence search. At kQuiescenceDepth past the horizon, its score is taken without searching the captures.
inline constexpr int kCapturesToEvaluate = 3;
inline constexpr int kCapturesToEvaluateInQuiescence = 4;
inline constexpr int kQuiescenceDepth = 32;

// Reverse futility pruning: with at most kFutilityPlies left, a node is not searched if its static evaluation is above
// beta by the margin. Razoring: nor is a node with captures, if it is below alpha by that margin and kRazoringMargin.
inline constexpr int kFutilityPlies = 6;
inline constexpr int kFutilityMargin = 50;
inline constexpr int kFutilityMarginWithCaptures = 200;
inline constexpr int kFutilityMarginPerPly = 120;
inline constexpr int kRazoringMargin = 90;

// Internal iterative reduction (IIR): from this depth on, a node with no hash move is reduced by this much.
inline constexpr int kIirMinDepth = 64;
inline constexpr int kIirReduction = 19;

// A move's penalty is its policy cost, or kPenaltyWithoutPolicy where the network has not run. Its history, weighted in
// 4096ths, and the killer bonus are subtracted.
inline constexpr int kPenaltyWithoutPolicy = 46;
inline constexpr int kHistoryWeight = 26;
inline constexpr int kKillerBonus = 36;

// The deficit is alpha less the static evaluation, clamped between -kMaxSurplus and kMaxDeficit. It is added to the
// penalty with one of these weights, in 64ths.
inline constexpr int kDeficitWeight = 25;
inline constexpr int kDeficitWeightOfOffer = 9;
inline constexpr int kDeficitWeightOfCapture = 10;
inline constexpr int kMaxDeficit = 400;
inline constexpr int kMaxSurplus = 100;

// A move is pruned if its penalty is above the threshold plus the margins that apply to it.
inline constexpr int kPruningThreshold = 38;
inline constexpr int kPruningThresholdOfCapture = 64;
inline constexpr int kPruningMarginPerPly = 15;
inline constexpr int kPruningMarginOfOffer = 16;
inline constexpr int kPruningMarginInPv = 36;

// Late move reductions (LMR) grow with the penalty beyond the neutral one, with the depth, and with the move's number.
inline constexpr int kLmrNeutralPenalty = 32;
inline constexpr int kLmrPenaltyWeight = 32;
inline constexpr int kLmrPenaltyWeightByDepth = 7;
inline constexpr int kLmrMoveNumberWeight = 36;

// The discounts are subtracted from a reduction, and the terms are added to it.
inline constexpr int kLmrOfferDiscount = 5;
inline constexpr int kLmrPvDiscount = 11;
inline constexpr int kLmrCaptureTerm = -2;
inline constexpr int kLmrCutNodeTerm = 8;

// The percentage of a reduction that applies at the root, and the depth beyond one ply that a reduction must leave.
inline constexpr int kLmrRootPercent = 66;
inline constexpr int kLmrMinDepthLeft = 1;

// What a cutoff adds to a move's history.
inline constexpr int kHistoryBonus = 60;
inline constexpr int kHistoryBonusPerPly = 150;
inline constexpr int kMaxHistoryBonus = 1200;

// The weight of the correction history, in 4096ths, and how fast it learns, in 32nds.
inline constexpr int kCorrectionWeight = 66;
inline constexpr int kCorrectionRate = 32;

// Half the width of the first aspiration window.
inline constexpr int kAspirationWindow = 20;

// The prover looks for a win at kProveFrom and above, and for a refutation at kRefuteFrom and below. The shares are its
// nodes for each thousand of the search's. It runs once the search has had kNodesBeforeProof more nodes.
inline constexpr int kProveFrom = 300;
inline constexpr int kRefuteFrom = -250;
inline constexpr int kProveShare = 25;
inline constexpr int kRefuteShare = 20;
inline constexpr int kNodesBeforeProof = 10'000;

// A clock with an increment is divided among this many future moves that are not forced. One move may take up to
// kMaxShareTenths tenths of its share.
inline constexpr int kMovesAhead = 9;
inline constexpr int kMovesAheadRoyal = 15;
inline constexpr int kMaxShareTenths = 40;

// How the soft limit grows. The first is the percentage for each iteration less that the best move has lasted. The
// second is in hundredths of a percent, for each percent of the nodes that went to the other moves.
inline constexpr int kTimeForInstability = 14;
inline constexpr int kTimeForOtherMoves = 100;

}  // namespace antibase::engine::tuning
