// The numbers that shape the search, fitted by games. Depth is in sixteenths of a ply, and doubt in sixteenths of a
// bit.
#pragma once

namespace antibase::tuning {

// The depth that a move costs, where there are this few to choose from, and what an offer gets back.
inline constexpr int kCostOfTwo = 4;
inline constexpr int kCostOfThree = 8;
inline constexpr int kCostOfFour = 12;
inline constexpr int kOfferRebate = 6;

// The network judges a position with at least this many captures, before the horizon and after it. This far past the
// horizon its word is final.
inline constexpr int kRatedCaptures = 3;
inline constexpr int kRatedLateCaptures = 4;
inline constexpr int kCaptureHorizon = 32;

// A node of few plies is not searched if its estimate leads the window by this much, or with captures, lags by more.
inline constexpr int kLeadPlies = 6;
inline constexpr int kLead = 50;
inline constexpr int kLeadWithCaptures = 200;
inline constexpr int kLeadPerPly = 120;
inline constexpr int kLagWithCaptures = 90;

// From this depth on, a node with no move in the hash table loses some.
inline constexpr int kUnknownDepth = 64;
inline constexpr int kUnknownCost = 19;

// A move's doubt is the network's surprise at it, or else a usual one, less for its history and for a killer.
inline constexpr int kDoubtOfUnrated = 46;
inline constexpr int kDoubtOfHistory = 26;
inline constexpr int kDoubtOfKiller = 36;

// It grows, in 64ths, with how far the node's estimate lags behind the window.
inline constexpr int kDoubtOfLag = 25;
inline constexpr int kDoubtOfLagOffer = 9;
inline constexpr int kDoubtOfLagCapture = 10;
inline constexpr int kMostLag = 400;
inline constexpr int kLeastLag = 100;

// A move with more doubt is pruned. The last three are added.
inline constexpr int kMostDoubt = 38;
inline constexpr int kMostDoubtOfCapture = 64;
inline constexpr int kMostDoubtPerPly = 15;
inline constexpr int kMostDoubtOfOffer = 16;
inline constexpr int kMostDoubtPrincipal = 36;

// Reductions grow with the doubt beyond what is free, with the depth, and with the moves before.
inline constexpr int kFreeDoubt = 32;
inline constexpr int kReduceDoubt = 32;
inline constexpr int kReduceDoubtByDepth = 7;
inline constexpr int kReduceLate = 36;

// They are less for an offer and in the principal variation, and more for a capture and where a cutoff is expected.
inline constexpr int kReduceOffer = 5;
inline constexpr int kReducePrincipal = 11;
inline constexpr int kReduceCapture = -2;
inline constexpr int kReduceCut = 8;

// The percentage of a reduction that holds at the root, and the depth beyond a ply that any leaves.
inline constexpr int kReduceRoot = 66;
inline constexpr int kLeastLeft = 1;

// What a cutoff adds to a move's history.
inline constexpr int kBonus = 60;
inline constexpr int kBonusPerPly = 150;
inline constexpr int kMostBonus = 1200;

// The weight of the estimate's corrections, and how fast they learn.
inline constexpr int kCorrection = 66;
inline constexpr int kCorrectionRate = 32;

// Half the first aspiration window.
inline constexpr int kWindow = 20;

// The prover looks for a win from this score up, and for a refutation from that one down. It gets this many nodes for
// each thousand of the search's, once the search has had enough.
inline constexpr int kProveFrom = 300;
inline constexpr int kVetoFrom = -250;
inline constexpr int kProveShare = 25;
inline constexpr int kVetoShare = 20;
inline constexpr int kNodesBeforeProof = 10'000;

// The moves with a choice that a clock with an increment is shared among, and the tenths of a share that one may take.
inline constexpr int kMovesAhead = 9;
inline constexpr int kMovesAheadRoyal = 15;
inline constexpr int kMostShare = 40;

// The percent more time for each iteration that the best move has not lasted, and for each point of the nodes that the
// other moves took, in hundredths.
inline constexpr int kTimeOfChange = 14;
inline constexpr int kTimeOfRivals = 100;

}  // namespace antibase::tuning
