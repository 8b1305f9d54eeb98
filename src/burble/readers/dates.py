"""Tell the messages of a chat from lines that somebody typed with a date in front, by the order of the dates.

4/3/24 Ann: My week:
9/3/24 Dentist: at noon      typed, since the chat goes on at 4/3 and the dentist says nothing else
4/3/24 Ben: Busy!
"""

import re
from bisect import bisect_right
from itertools import groupby, pairwise

_ORDERS = ((2, 1, 0), (2, 0, 1), (0, 1, 2))  # where the year, the month and the day stand

Day = tuple[int, ...]


def typed_lines(dates: list[str], names: list[str | None]) -> list[int]:
    """The numbers of the lines that are out of order, and whose name, if any, is not that of anybody who speaks."""
    runs = [date for date, _ in groupby(dates)]
    day_of = min((_days(runs, order) for order in _ORDERS), key=lambda days: _faults(runs, days))
    if not _faults(runs, day_of):
        return []
    days = [day_of[date] for date in dates]
    in_order = _longest_in_order([number for number, name in enumerate(names) if name], days)
    speakers = {names[number] for number in in_order}
    typed = []
    for before, after in pairwise(in_order):
        for number in range(before + 1, after):
            is_in_order = days[before] <= days[number] <= days[after]
            if not is_in_order and names[number] not in speakers:
                typed.append(number)
    return typed


def _days(dates: list[str], order: tuple[int, int, int]) -> dict[str, Day]:
    fields = {date: re.findall(r"\d+", date) for date in dates}
    return {date: tuple(int(numbers[place]) for place in order) for date, numbers in fields.items()}


def _faults(runs: list[str], day_of: dict[str, Day]) -> int:
    """How badly a reading of the dates fits: its steps back in time, and its months and days that cannot be."""
    impossible = sum(month > 12 or day > 31 for _, month, day in day_of.values())
    return impossible + sum(day_of[date] > day_of[following] for date, following in pairwise(runs))


def _longest_in_order(numbers: list[int], days: list[Day]) -> list[int]:
    """The most lines whose days never go back, by patience sorting."""
    ends: list[int] = []  # for each length, the line with the earliest day that ends a sequence so long
    before: dict[int, int | None] = {}
    for number in numbers:
        length = bisect_right(ends, days[number], key=days.__getitem__)
        before[number] = ends[length - 1] if length else None
        ends[length : length + 1] = [number]
    sequence = ends[-1:]
    while sequence and (previous := before[sequence[-1]]) is not None:
        sequence.append(previous)
    return sequence[::-1]
