// The faults of engine/compiled.

// Optimisation. The tier merges the stages of a falling wire and the ways from a
// driver to an input, where other engines merge nodes.
REDSTEP_FAULT(kMergeIgnoresState, "merge-ignores-state",
              "A falling wire's stages are merged though its comparators' states order them")
REDSTEP_FAULT(kMergeIgnoresLink, "merge-ignores-link",
              "A driver's links to a comparator are merged though they differ in side")
REDSTEP_FAULT(kMergedNotWritten, "merged-not-written",
              "Of a net whose wires are merged into links, only those near a driver are written")
REDSTEP_FAULT(kPendingTickPruned, "pending-tick-pruned",
              "Compiling drops the waiting tick of a diode that points at nothing")
REDSTEP_FAULT(kSubtractRange, "subtract-range",
              "Range analysis takes a comparator for on or off, so a live stage is cut")
REDSTEP_FAULT(kSideLinkCancelled, "side-link-cancelled",
              "One source feeds rear and side, and the longer side link is dropped")
REDSTEP_FAULT(kConstantUnattenuated, "constant-unattenuated",
              "A redstone block is counted without the loss on the wire it crossed")
REDSTEP_FAULT(kInitialOutputLost, "initial-output-lost",
              "A diode that starts lit is compiled with output 0")
REDSTEP_FAULT(kHandoverDelay, "handover-delay",
              "Waiting ticks are rounded up to whole redstone ticks when handed to the grid")

// The compiled tier's own optimisations.
REDSTEP_FAULT(kOrderFreeMisjudged, "order-free-misjudged",
              "The order in which a driver notifies its torches is taken not to matter")
REDSTEP_FAULT(kIdleLampUnlinked, "idle-lamp-unlinked",
              "A list leaves out the notifications that bring a lamp no change")
REDSTEP_FAULT(kMemoIgnoresRival, "memo-ignores-rival",
              "A memoised list is reused though another driver of its wires has changed")
REDSTEP_FAULT(kFloorIgnoresRival, "floor-ignores-rival",
              "The levels that other drivers give a driver's wires leave out one of them")
REDSTEP_FAULT(kStageIgnoresMode, "stage-ignores-mode",
              "The stages that can make a comparator book are chosen as if it never subtracted")
REDSTEP_FAULT(kProofSkipsFloors, "proof-skips-floors",
              "An order that holds while the other drivers are on is taken to hold always")
REDSTEP_FAULT(kLayoutMissesMemo, "layout-misses-memo",
              "Renumbering the nodes leaves the old numbers in memoised lists")
REDSTEP_FAULT(kOrderNeverChecked, "order-never-checked",
              "A comparator that finds its order on demand never asks for it")
REDSTEP_FAULT(kEarlyTickKept, "early-tick-kept",
              "A repeater evaluated ahead of its turn misses that its input has gone")
REDSTEP_FAULT(kFunnelKeepsPeak, "funnel-keeps-peak",
              "An input with many drivers keeps its highest level after that driver falls")
REDSTEP_FAULT(kBurnoutCountedLate, "burnout-counted-late",
              "Torch records are counted too seldom to catch every burnout")
REDSTEP_FAULT(kReleaseTooNarrow, "release-too-narrow",
              "An edit leaves compiled the blocks that are two steps from it")
REDSTEP_FAULT(kBundleSkipsStranger, "bundle-skips-stranger",
              "Twins are bundled though another block books between them")
REDSTEP_FAULT(kBundleKeepsOneOrder, "bundle-keeps-one-order",
              "Twins that fall in another order than they rise are given one order for both")
REDSTEP_FAULT(kBundleIgnoresShortPulse, "bundle-ignores-short-pulse",
              "Twin repeaters that book their own fall are taken to fall in the usual order")
REDSTEP_FAULT(kFollowerReadStale, "follower-read-stale",
              "Wire is shown by the output that a bundled block had when it last caught up")
