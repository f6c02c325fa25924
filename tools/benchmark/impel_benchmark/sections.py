"""The measured sections of the docs, each from one result file."""

import csv
import io
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from statistics import geometric_mean

from . import plots
from .catalog import FEATURED, HEADLINE, OWN_SIZE, PROGRAMS, SORT_DISTRIBUTIONS, SORTS, matches
from .compile_time import CALLS
from .markdown import folded, paragraph, plain, table
from .results import Case, Contestant, Record, Results, by_case
from .units import figure, peer_names, percent, rate, ratio, size_name

PLOTS = "plots"
SHOWN_SIZES = {"cpu": (1_000, 2**20, 2**26), "gpu": (60_001, 250_000_003)}

# A loss is beyond both of these. Smaller differences do not repeat.
LOSS_RATIO, LOSS_SECONDS = 1.05, 100e-9


class IncompleteError(Exception):
    """The results lack part of a section, which a filter may have left out."""


@dataclass
class Section:
    """Collects the text and the files of one section."""

    results: Results
    suite: str
    algorithms: Sequence[str]
    blocks: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.all = [
            record
            for record in self.results.records
            if record.suite == self.suite and matches(self.algorithms, record.case.algorithm)
        ]
        self.timed = [record for record in self.all if not record.error]
        self.cases = by_case(self.timed)

    def require(self, wanted: Iterable[object], present: Iterable[object]) -> None:
        if missing := sorted(map(str, set(wanted) - set(present))):
            more = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
            raise IncompleteError(f"the results have no time for {missing[0]}{more}")

    def say(self, text: str) -> None:
        self.blocks.append(paragraph(text))

    def plot(self, name: str, description: str, svg: str) -> None:
        self.files[f"{PLOTS}/{name}.svg"] = svg
        self.blocks.append(f"![{description}]({PLOTS}/{name}.svg)")


def machine_name(results: Results) -> str:
    facts = results.machine
    return facts.get("gpu") or f"{facts.get('cpu', 'a CPU')}, {facts.get('threads', '?')} threads"


def provenance(results: Results, machine: str = "") -> str:
    build = {key: plain(value) for key, value in results.build.items()}
    tools = f"nvcc {build.get('nvcc')}"
    if results.device == "cpu":
        tools = f"{build.get('compiler')} with {build.get('flags') or 'no flags'} and TBB {build.get('tbb')}"
    return (
        f"Measured on {plain(results.date[:10])} on {plain(machine or machine_name(results))}: impel "
        f"{build.get('impel')}, built by {tools}. Peers: {plain(peer_names(results))}. Rounds: {results.rounds}."
    )


def time_of(who: Contestant | None, unit: float = 1e-6) -> str:
    return figure(who.seconds / unit) if who else ""


def both_times(record: Record | None) -> str:
    return " / ".join(time_of(who) for who in (record.subject, record.peer) if who) if record else ""


def mean_of(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value]
    return geometric_mean(known) if known else None


def curve(by_size: dict[int, Record], backend: str = "") -> dict[int, float]:
    points = {size: record.speed_up(record.named(backend)) for size, record in by_size.items()}
    return {size: value for size, value in points.items() if value}


def nearest(sizes: Collection[int], aims: Sequence[int]) -> list[int]:
    """A machine with less memory may come close to the sizes that a section shows, but a quick run must not."""
    found = []
    for aim in aims:
        close = [size for size in sizes if aim / 16 <= size <= aim * 16]
        if not close:
            raise IncompleteError(f"the results have no size near {size_name(aim)} in all its rows")
        found.append(min(close, key=lambda size: max(size / aim, aim / size)))
    return found


def losers(record: Record) -> list[Contestant]:
    if not (peer := record.peer):
        return []
    return [who for who in record.with_role("subject") if who.seconds > peer.seconds * LOSS_RATIO + LOSS_SECONDS]


def add_losses(section: Section) -> None:
    """Lists every one, worst first."""

    def cell(record: Record | None) -> str:
        if not record or not record.peer:
            return ""
        if section.results.device == "gpu":
            return ratio(record.speed_up())
        behind = losers(record)
        only = f" ({behind[0].name.split()[-1]})" if len(behind) < len(record.with_role("subject")) else ""
        return f"{ratio(record.speed_up())} {record.peer.name}{only}"

    compared = [record for record in section.timed if record.peer]
    lost = by_case(record for record in compared if losers(record))
    if not compared:
        section.say("No peer ran.")
        return
    section.say(
        f"{len(by_case(compared))} cases have a peer, and over their {len(compared):,} times the speed-up is "
        f"{ratio(mean_of(record.speed_up() for record in compared))} in geometric mean. impel is more than 5% and "
        f"0.1 µs behind in {sum(map(len, lost.values())) or 'none'} of these times{':' if lost else '.'}"
    )
    if lost:
        # Cases that round a size differently share its column.
        sizes = dict.fromkeys(map(size_name, sorted({size for by_size in lost.values() for size in by_size})))
        rows = []
        for case in sorted(lost, key=lambda case: min(curve(lost[case]).values())):
            by_name = {size_name(size): record for size, record in lost[case].items()}
            rows.append([f"`{case}`", *(cell(by_name.get(size)) for size in sizes)])
        section.blocks.append(table(["Loss", *sizes], rows))


def add_every_time(section: Section) -> None:
    names = list(dict.fromkeys(who.name for record in section.timed for who in record.contestants))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["case", "items", "speed-up", "of the limit", *(f"{name} (us)" for name in names)])
    for by_size in section.cases.values():
        for size, record in by_size.items():
            times = (time_of(record.named(name)).replace(",", "") for name in names)
            writer.writerow([record.case, size, ratio(record.speed_up()), percent(record.share_of_limit()), *times])
    path = f"{PLOTS}/{section.results.device}-{section.suite}.csv"
    section.files[path] = text.getvalue()
    section.say(f"[Every time of this run]({path}) is in a table of its own.")


def add_featured_plots(section: Section, against: str, note: str) -> None:
    device = section.results.device
    names = {case: label.replace("`", "") for case, label in FEATURED[device].items() if curve(section.cases[case])}
    if headline := {names[case]: curve(section.cases[case]) for case in HEADLINE if case in names}:
        svg = plots.lines(f"impel's speed-up over {against}", f"{machine_name(section.results)}; {note}", headline)
        section.plot(device, f"Speed-up of six algorithms over {against}, against size", svg)
    if names:
        backends = [who.name for who in section.timed[0].with_role("subject")]
        cases = {name: {who: curve(section.cases[case], who) for who in backends} for case, name in names.items()}
        svg = plots.panels(f"Speed-up over {against}, against items", cases)
        section.plot(f"{device}-cases", "Speed-up of each case in the table, against size", svg)


def featured_sizes(section: Section) -> list[int]:
    device = section.results.device
    section.require(FEATURED[device], section.cases)
    return nearest(set.intersection(*(set(section.cases[case]) for case in FEATURED[device])), SHOWN_SIZES[device])


def gpu_algorithms(section: Section) -> None:
    small, large = featured_sizes(section)
    section.say(provenance(section.results))
    if limits := section.cases[HEADLINE[0]][large].limits:
        section.say(
            f"A copy ran at {rate(limits.copy_rate, 'B')} and a read at {rate(limits.read_rate, 'B')}, and the "
            f"smallest launch and wait took {figure(limits.smallest_call * 1e6)} µs."
        )
    rows = []
    for case, label in FEATURED["gpu"].items():
        few, many = section.cases[case][small], section.cases[case][large]
        rows.append(
            [label, time_of(few.subject), time_of(few.named("Thrust arena")), ratio(few.speed_up())]
            + [time_of(many.named(name)) for name in ("impel", "Thrust arena", "Thrust default")]
            + [ratio(many.speed_up()), percent(many.share_of_limit())]
        )
    titles = ["µs", f"{size_name(small)}: impel", "Thrust", "Speed-up", f"{size_name(large)}: impel", "Thrust"]
    section.blocks.append(table([*titles, "Default", "Speed-up", "Of the limit"], rows))
    add_featured_plots(section, "Thrust", "32-bit items; Thrust has free scratch")
    add_losses(section)
    add_every_time(section)


def cpu_algorithms(section: Section) -> None:
    sizes = featured_sizes(section)
    featured = {label: section.cases[case] for case, label in FEATURED["cpu"].items()}
    section.say(provenance(section.results))
    rates = [
        f"{rate(limits.copy_rate, 'B')} and {rate(limits.read_rate, 'B')} at {size_name(size)} items"
        for size in sizes[1:]
        if (limits := section.cases[HEADLINE[0]][size].limits)
    ]
    if rates:
        section.say(f"Beside `transform`, a copy and a read ran at {', and at '.join(rates)}.")

    def cells(record: Record) -> list[str]:
        backends = record.with_role("subject")
        speed_ups = " / ".join(ratio(record.speed_up(who)) for who in backends) if record.peer else ""
        shares = " / ".join(percent(record.share_of_limit(who)) for who in backends)
        return [speed_ups, record.peer.name if record.peer else "", shares]

    # The limit means little for the smallest size.
    widths = {size: 2 if size == sizes[0] else 3 for size in sizes}
    titles = [title for size in sizes for title in (f"{size_name(size)} items", "Over", "Of the limit")[: widths[size]]]
    rows = (
        [label, *(cell for size in sizes for cell in cells(by_size[size])[: widths[size]])]
        for label, by_size in featured.items()
    )
    text_columns = [0, *(column for column, title in enumerate(titles, 1) if title == "Over")]
    section.blocks.append(table(["Speed-up, OpenMP / TBB", *titles], rows, text_columns))
    for size in sizes:
        records = {label: by_size[size] for label, by_size in featured.items()}
        names = list(dict.fromkeys(who.name for record in records.values() for who in record.contestants))
        unit, symbol = (1e-3, "ms") if size > 10**7 else (1e-6, "µs")
        times = ([label, *(time_of(record.named(name), unit) for name in names)] for label, record in records.items())
        section.blocks.append(folded(f"Every contestant at {size_name(size)} items", table([symbol, *names], times)))
    add_featured_plots(section, "the fastest peer", "32-bit items; the slower of impel's OpenMP and TBB backends")
    add_losses(section)
    add_every_time(section)


def sorting(section: Section) -> None:
    section.require(SORTS, (case.call for case in section.cases))
    sizes = sorted({record.size for record in section.timed})
    if section.results.device == "gpu":
        nearest(sizes, SHOWN_SIZES["gpu"])
    count = len({case.distribution for case in section.cases})
    if count < SORT_DISTRIBUTIONS:
        raise IncompleteError(f"the results have {count} of the {SORT_DISTRIBUTIONS} distributions")
    section.say(provenance(section.results))
    rows, curves = [], {}
    for call, label in SORTS.items():
        times = [(r.size, r.subject.seconds, r.peer.seconds) for r in section.timed if r.case.call == call and r.peer]
        section.require(sizes, (size for size, _, _ in times))
        ours = {size: geometric_mean(seconds for own, seconds, _ in times if own == size) for size in sizes}
        theirs = {size: geometric_mean(seconds for own, _, seconds in times if own == size) for size in sizes}
        cells = (f"{figure(ours[size] * 1e6)} / {figure(theirs[size] * 1e6)}" for size in sizes)
        ratios = [peer / subject for _, subject, peer in times]
        rows.append([label, *cells, ratio(mean_of(ratios)), ratio(min(ratios))])
        curves[label] = {size: theirs[size] / ours[size] for size in sizes}
    section.blocks.append(table(["µs", *map(size_name, sizes), "Speed-up", "Worst case"], rows))
    subtitle = f"{machine_name(section.results)}; geometric mean over {count} distributions of keys"
    svg = plots.lines("Speed-up of sorting over Thrust", subtitle, curves)
    section.plot(f"{section.results.device}-sorting", "Speed-up of each kind of sort, against size", svg)
    add_losses(section)
    add_every_time(section)


def irregular(section: Section) -> None:
    """A table for each algorithm, at its largest size."""
    names = dict.fromkeys(case.algorithm for case in section.cases)
    section.require(section.algorithms, (pattern for pattern in section.algorithms if matches([pattern], *names)))
    section.say(f"{provenance(section.results)} Each cell is impel / the fastest peer in µs.")
    for algorithm in names:
        largest = {
            case: by_size[max(by_size)] for case, by_size in section.cases.items() if case.algorithm == algorithm
        }
        distributions = list(dict.fromkeys(case.distribution for case in largest))
        rows = []
        for variant, kind in dict.fromkeys((case.variant, case.type) for case in largest):
            cells = [largest.get(Case(algorithm, variant, kind, distribution)) for distribution in distributions]
            records = [record for record in cells if record]
            shares = sorted(share for record in records if (share := record.share_of_limit()))
            rows.append(
                [f"{kind}, {variant}".rstrip(", ").replace("_", " "), size_name(max(record.size for record in records))]
                + [both_times(record) for record in cells]
                + [ratio(mean_of(record.speed_up() for record in records))]
                + [" to ".join(dict.fromkeys(map(percent, shares[:1] + shares[-1:])))]
            )
        titles = [f"`{algorithm}`", "Items", *(name.replace("_", " ") for name in distributions)]
        section.blocks.append(table([*titles, "Speed-up", "Of the limit"], rows))
    add_losses(section)


def graph(section: Section) -> None:
    nearest([record.size for record in section.timed], SHOWN_SIZES["gpu"])
    section.say(provenance(section.results))
    names = ("impel", "impel calls", "Thrust arena", "Thrust default")
    rows = (
        [size_name(record.size), *(time_of(record.named(name)) for name in names), ratio(record.speed_up())]
        for record in section.timed
    )
    section.blocks.append(table(["Items", "Graph", "Three calls", "Thrust", "Default", "Speed-up"], rows, ()))


def programs(section: Section) -> None:
    section.require(PROGRAMS, (case for case, by_size in section.cases.items() if OWN_SIZE in by_size))
    section.say(provenance(section.results))
    rows = []
    for case, label in PROGRAMS.items():
        record = section.cases[case][OWN_SIZE]
        rows.append([label, time_of(record.subject, 1e-3)])
        for peer in map(record.named, ("Thrust default", "Thrust arena")):
            rows[-1] += [time_of(peer, 1e-3), ratio(peer.seconds / record.subject.seconds if peer else None)]
    section.blocks.append(table(["ms", "impel", "Thrust", "Speed-up", "With an arena", "Speed-up"], rows))


def compile_times(section: Section) -> None:
    def cost(who: Contestant | None) -> str:
        return f"{who.seconds:.1f} s, {who.object_bytes / 1000:,.0f} KB" if who else ""

    results = section.results
    section.require(CALLS, (case.algorithm for case in section.cases))
    section.say(
        f"{provenance(results, results.machine.get('cpu', ''))} "
        f"The flags are -O3 -arch=sm_{plain(results.build.get('architecture', ''))}."
    )
    rows = (
        [f"`{record.case.algorithm}`", cost(record.subject), cost(record.peer), percent(gain and 1 / gain)]
        for record in section.timed
        for gain in [record.speed_up()]
    )
    section.blocks.append(table(["A file with a `device_vector` and", "impel", "Thrust", "Of Thrust's time"], rows))


WRITERS: dict[tuple[str, str], Callable[[Section], None]] = {
    ("cpu", "algorithms"): cpu_algorithms,
    ("cpu", "sorting"): sorting,
    ("cpu", "irregular"): irregular,
    ("gpu", "algorithms"): gpu_algorithms,
    ("gpu", "sorting"): sorting,
    ("gpu", "irregular"): irregular,
    ("gpu", "graph"): graph,
    ("gpu", "programs"): programs,
    ("gpu", "compile"): compile_times,
}


def write_section(results: Results, suite: str, algorithms: Sequence[str]) -> Section | None:
    """Returns nothing if the results have no part in it."""
    section = Section(results, suite, algorithms)
    if not section.all:
        return None
    if not section.timed:
        raise IncompleteError("all its cases failed")
    WRITERS[results.device, suite](section)
    if failed := [record for record in section.all if record.error]:
        rows = ([f"`{record.case}`", size_name(record.size), plain(record.error)] for record in failed)
        section.blocks.append(table(["Failed", "Items", "Why"], rows, (0, 2)))
    return section
