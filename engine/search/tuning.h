// The numbers that shape the search, fitted by games. Depth is in sixteenths of a ply, and doubt in sixteenths of a
// bit.
#pragma once

namespace antibase::tuning {

// The depth that a move costs, where there are this few to choose from, and what an offer gets back.
inline constexpr int kCostOfTwo = 4;
inline constexpr int kCostOfThree = 8;
inline constexpr int kCostOfFour = 12;
inline constexpr int kOfferExtension = 6;

// The network judges a position with at least this many captures, before the horizon and after it. This far past the
// horizon its word is final.
inline constexpr int kCapturesToEvaluate = 3;
inline constexpr int kCapturesToEvaluateInQuiescence = 4;
inline constexpr int kQuiescenceDepth = 32;

// A node of few plies is not searched if its estimate leads the window by this much, or with captures, lags by more.
inline constexpr int kFutilityPlies = 6;
inline constexpr int kFutilityMargin = 50;
inline constexpr int kFutilityMarginWithCaptures = 200;
inline constexpr int kFutilityMarginPerPly = 120;
inline constexpr int kRazoringMargin = 90;

// From this depth on, a node with no move in the hash table loses some.
inline constexpr int kIirMinDepth = 64;
inline constexpr int kIirReduction = 19;

// A move's doubt is the network's surprise at it, or else a usual one, less for its history and for a killer.
inline constexpr int kPenaltyWithoutPolicy = 46;
inline constexpr int kHistoryWeight = 26;
inline constexpr int kKillerBonus = 36;

// It grows, in 64ths, with how far the node's estimate lags behind the window.
inline constexpr int kDeficitWeight = 25;
inline constexpr int kDeficitWeightOfOffer = 9;
inline constexpr int kDeficitWeightOfCapture = 10;
inline constexpr int kMaxDeficit = 400;
inline constexpr int kMaxSurplus = 100;

// A move with more doubt is pruned. The last three are added.
inline constexpr int kPruningThreshold = 38;
inline constexpr int kPruningThresholdOfCapture = 64;
inline constexpr int kPruningMarginPerPly = 15;
inline constexpr int kPruningMarginOfOffer = 16;
inline constexpr int kPruningMarginInPv = 36;

// Reductions grow with the doubt beyond what is free, with the depth, and with the moves before.
inline constexpr int kLmrNeutralPenalty = 32;
inline constexpr int kLmrPenaltyWeight = 32;
inline constexpr int kLmrPenaltyWeightByDepth = 7;
inline constexpr int kLmrMoveNumberWeight = 36;

// They are less for an offer and in the principal variation, and more for a capture and where a cutoff is expected.
inline constexpr int kLmrOfferDiscount = 5;
inline constexpr int kLmrPvDiscount = 11;
inline constexpr int kLmrCaptureTerm = -2;
inline constexpr int kLmrCutNodeTerm = 8;

// The percentage of a reduction that holds at the root, and the depth beyond a ply that any leaves.
inline constexpr int kLmrRootPercent = 66;
inline constexpr int kLmrMinDepthLeft = 1;

// What a cutoff adds to a move's history.
inline constexpr int kHistoryBonus = 60;
inline constexpr int kHistoryBonusPerPly = 150;
inline constexpr int kMaxHistoryBonus = 1200;

// The weight of the estimate's corrections, and how fast they learn.
inline constexpr int kCorrectionWeight = 66;
inline constexpr int kCorrectionRate = 32;

// Half the first aspiration window.
inline constexpr int kAspirationWindow = 20;

// The prover looks for a win from this score up, and for a refutation from that one down. It gets this many nodes for
// each thousand of the search's, once the search has had enough.
inline constexpr int kProveFrom = 300;
inline constexpr int kRefuteFrom = -250;
inline constexpr int kProveShare = 25;
inline constexpr int kRefuteShare = 20;
inline constexpr int kNodesBeforeProof = 10'000;

// The moves with a choice that a clock with an increment is shared among, and the tenths of a share that one may take.
inline constexpr int kMovesAhead = 9;
inline constexpr int kMovesAheadRoyal = 15;
inline constexpr int kMaxShareTenths = 40;

// The percent more time for each iteration that the best move has not lasted, and for each point of the nodes that the
// other moves took, in hundredths.
inline constexpr int kTimeForInstability = 14;
inline constexpr int kTimeForOtherMoves = 100;

}  // namespace antibase::tuning
