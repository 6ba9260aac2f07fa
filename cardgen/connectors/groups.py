"""Which things hang together (union-find)."""

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


class Groups(Generic[T]):
    """Members start apart, and `join` puts them together. One that was not given at first is added when named."""

    def __init__(self, members: Iterable[T] = ()) -> None:
        self._parents: dict[T, T] = {member: member for member in members}

    def leader(self, member: T) -> T:
        """The same member for everything in one group."""
        parents = self._parents
        parents.setdefault(member, member)
        while parents[member] != member:
            parents[member] = parents[parents[member]]
            member = parents[member]
        return member

    def join(self, first: T, *others: T) -> None:
        leader = self.leader(first)
        for other in others:
            self._parents[self.leader(other)] = leader

    def all(self) -> list[list[T]]:
        """The groups, largest first. Members, and groups of one size, are in the order in which they were added."""
        groups: dict[T, list[T]] = {}
        for member in self._parents:
            groups.setdefault(self.leader(member), []).append(member)
        return sorted(groups.values(), key=len, reverse=True)
