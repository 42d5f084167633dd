// The faults of engine/grid.

// Scheduling.
REDSTEP_FAULT(kFacingDiodePriority, "facing-diode-priority",
              "A diode's raised priority is decided by the block behind it")
REDSTEP_FAULT(kPulseEndPriority, "pulse-end-priority",
              "The tick that ends a short pulse reuses the priority that began it")
REDSTEP_FAULT(kPulseEndUnbooked, "pulse-end-unbooked",
              "A repeater that turns on after its input has gone books no turn-off")
REDSTEP_FAULT(kTieOrder, "tie-order", "Ticks of equal time and priority run by position")
REDSTEP_FAULT(kDueNowUnseen, "due-now-unseen",
              "A tick still to run in this game tick does not count as pending")
REDSTEP_FAULT(kDuplicateTick, "duplicate-tick", "A block with a tick waiting books a second")
REDSTEP_FAULT(kInputLate, "input-late", "Ticks booked by an edit fire one tick late")
REDSTEP_FAULT(kWheelWraps, "wheel-wraps", "A delay longer than the timing wheel wraps round")
REDSTEP_FAULT(kRepeatOutdated, "repeat-outdated",
              "An update is skipped as a repeat although one block was written since the last")

// Components.
REDSTEP_FAULT(kLockLate, "lock-late",
              "A lock does not stop a tick that the repeater has already booked")
REDSTEP_FAULT(kLockOneWay, "lock-one-way",
              "A repeater that faces east cannot be locked from the north")
REDSTEP_FAULT(kTorchPowersSupport, "torch-powers-support",
              "A standing torch powers the block under it")
REDSTEP_FAULT(kSwitchPowersSideways, "switch-powers-sideways",
              "A floor or ceiling switch strongly powers the block behind it")
REDSTEP_FAULT(kBurnoutMiscounted, "burnout-miscounted",
              "Burnout counts every toggle, not only turn-offs")
REDSTEP_FAULT(kSideBlockIgnored, "side-block-ignored",
              "A comparator's side does not see a redstone block")
REDSTEP_FAULT(kFarOverrideIgnored, "far-override-ignored",
              "A container behind a solid block is not read")
REDSTEP_FAULT(kConstantOverrides, "constant-overrides",
              "A redstone block behind a solid block replaces a comparator's rear input")
REDSTEP_FAULT(kStrengthChangeSilent, "strength-change-silent",
              "A comparator notifies only when `powered` flips")
REDSTEP_FAULT(kContainerStale, "container-stale",
              "A container that is filled or emptied by an edit tells no comparator")
REDSTEP_FAULT(kObserverMissesPlacement, "observer-misses-placement",
              "A block that a player places sends no shape update")

// Wire.
REDSTEP_FAULT(kLinkWeight, "link-weight", "Power loses two levels as it climbs a step")
REDSTEP_FAULT(kStepNotCut, "step-not-cut",
              "Power comes down a step past the solid block that should cut it")
REDSTEP_FAULT(kFirstSourceWins, "first-source-wins",
              "A wire that a source reaches ignores stronger wire beside it")
REDSTEP_FAULT(kWireFeedsItself, "wire-feeds-itself",
              "Wire takes power back from a block that only wire powers")
REDSTEP_FAULT(kLoneDotSkipped, "lone-dot-skipped",
              "Wire with no connections keeps its power")
REDSTEP_FAULT(kNotificationDropped, "notification-dropped",
              "Wire turning off misses the block two steps to its east")
REDSTEP_FAULT(kOrderIgnoresPosition, "order-ignores-position",
              "Wire notifies in one fixed order wherever it lies")

// Edits and boundaries.
REDSTEP_FAULT(kStaleConnections, "stale-connections",
              "Cached wire connections outlive an edit next to them")
REDSTEP_FAULT(kSupportBreakSilent, "support-break-silent",
              "A source that loses its support goes without notifying")
REDSTEP_FAULT(kPlacedSettled, "placed-settled", "A torch placed on a powered block starts unlit")
REDSTEP_FAULT(kEdgeOfStorage, "edge-of-storage", "Blocks in the top layer of the world are missed")
REDSTEP_FAULT(kSelfLinkHang, "self-link-hang",
              "A wire relinked in a dense net links to itself, and the search never ends")
REDSTEP_FAULT(kStrayTickForgotten, "stray-tick-forgotten",
              "A block does not inherit the mark of a tick booked before it came")
REDSTEP_FAULT(kDeafAfterShape, "deaf-after-shape",
              "Shape updates from above are taken to be unheard by wire")

// The experimental controller.
REDSTEP_FAULT(kUnheardDrawSkipped, "unheard-draw-skipped",
              "Updates that no block hears draw no orientation")
REDSTEP_FAULT(kOnQueueReversed, "on-queue-reversed",
              "The experimental controller drains its on queue last in, first out")
REDSTEP_FAULT(kOrientationOverwritten, "orientation-overwritten",
              "A wire queued again takes the orientation of the later offer")
REDSTEP_FAULT(kOrientationNotTurned, "orientation-not-turned",
              "A six-way update hands every target the same orientation")
REDSTEP_FAULT(kQuietWireMisjudged, "quiet-wire-misjudged",
              "Blocks behind the conductor that a wire points into are taken not to hear it")
REDSTEP_FAULT(kRivalUnkeyed, "rival-unkeyed",
              "A recorded switch is replayed whatever another source gives the same wire")

// Pistons.
REDSTEP_FAULT(kQuasiUpwardIgnored, "quasi-upward-ignored",
              "A piston that faces up has no quasi-connectivity")
REDSTEP_FAULT(kPushLimitShort, "push-limit-short", "A piston pushes a line of at most 11 blocks")
REDSTEP_FAULT(kHoneyClingsToSlime, "honey-clings-to-slime", "Slime and honey cling to each other")
REDSTEP_FAULT(kPushOnlyPulled, "push-only-pulled", "A sticky piston pulls glazed terracotta")
REDSTEP_FAULT(kShortPulseKeepsMoving, "short-pulse-keeps-moving",
              "A sticky piston that retracts early does not land its block at once")
REDSTEP_FAULT(kMoveUpdatesForwards, "move-updates-forwards",
              "The cells that a move leaves are notified first to last")
REDSTEP_FAULT(kEventDuplicated, "event-duplicated",
              "A block event equal to one in the queue is queued again")
REDSTEP_FAULT(kHeadDropsUpdate, "head-drops-update",
              "A piston head does not pass updates on to its base")

// Other mechanisms.
REDSTEP_FAULT(kHopperOversleeps, "hopper-oversleeps",
              "An idle hopper is not woken when the container above it is filled")
REDSTEP_FAULT(kHopperCooldownEven, "hopper-cooldown-even",
              "A hopper fed by one that ticks after it waits 8 ticks, not 7")
REDSTEP_FAULT(kInsertPrefersMatch, "insert-prefers-match",
              "An item tops up a later stack instead of taking an earlier empty slot")
REDSTEP_FAULT(kDropperQuasiIgnored, "dropper-quasi-ignored", "A dropper has no quasi-connectivity")
REDSTEP_FAULT(kRailSearchLevel, "rail-search-level",
              "A powered rail does not look for power down a slope")
REDSTEP_FAULT(kDoorHalfIgnored, "door-half-ignored", "A door ignores power at its other half")
REDSTEP_FAULT(kBulbFallingEdge, "bulb-falling-edge", "A lit copper bulb goes out as its power goes")
REDSTEP_FAULT(kWallPostStale, "wall-post-stale", "A wall ignores the post of the wall above it")
