"""Sorts things into connected groups (union-find)."""

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


class Groups(Generic[T]):
    """Groups that merge: members start apart, and `join` puts them together. An unknown member is added when named."""

    def __init__(self, members: Iterable[T] = ()) -> None:
        self._parents: dict[T, T] = {member: member for member in members}

    def root(self, member: T) -> T:
        """The same member for everything in one group."""
        parents = self._parents
        parents.setdefault(member, member)
        while parents[member] != member:
            parents[member] = parents[parents[member]]
            member = parents[member]
        return member

    def join(self, first: T, *others: T) -> None:
        root = self.root(first)
        for other in others:
            self._parents[self.root(other)] = root

    def all(self) -> list[list[T]]:
        """The groups, largest first. Members, and groups of one size, are in the order in which they were added."""
        groups: dict[T, list[T]] = {}
        for member in self._parents:
            groups.setdefault(self.root(member), []).append(member)
        return sorted(groups.values(), key=len, reverse=True)
