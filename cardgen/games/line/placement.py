"""What may lie where. The validator, the bots, the scoring and the rulebook's examples all ask here."""

from cardgen.games.line.pieces import Kinds, Obstacle, Slot, Trick


def links(before: Trick, after: Trick) -> Kinds:
    """The colors in which two neighbors complete a skateboard."""
    return before.end & after.start


def suits(trick: Trick, obstacle: Obstacle) -> bool:
    return trick.environment & obstacle.environment != 0


def fits(trick: Trick, obstacle: Obstacle, before: Slot = None, after: Slot = None) -> bool:
    """Whether a trick may lie face up. An empty or face-down neighbor asks nothing of it."""
    return (
        suits(trick, obstacle)
        and (before is None or links(before, trick) != 0)
        and (after is None or links(trick, after) != 0)
    )
