package dev.beamcdc.io.iceberg;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Collections2;
import com.google.common.collect.Iterators;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.beamcdc.change.ledger.EntryName;
import dev.beamcdc.change.ledger.LedgerEntry;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.change.merge.RowKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;

/**
 * What the sink remembers of a table and of each of its keys. It is kept in a branch of the table
 * itself, so one commit changes it with the rows, and other engines' maintenance keeps its files.
 * It reads what it has been given, also before that is committed.
 */
final class Ledger {
  static final String BRANCH = "beam_cdc_ledger";

  private static final int KEYS_PER_PAGE = 100_000;
  private static final LastRead<List<LedgerFile>> FILES = new LastRead<>();
  private static final LastRead<LedgerFile.Item> HEADERS = new LastRead<>();

  private final TableCommit commit;
  private final Set<LedgerFile> stored;
  private final Set<LedgerFile> files;

  private Ledger(TableCommit commit, Set<LedgerFile> stored) {
    this.commit = commit;
    this.stored = stored;
    this.files = new LinkedHashSet<>(stored);
  }

  /** The ledger of the table's current rows. If those were rolled back, so is the ledger. */
  static Ledger open(TableCommit commit) {
    Table table = commit.table();
    LedgerBranch.align(commit);
    Snapshot head = table.snapshot(BRANCH);
    List<LedgerFile> files =
        head == null
            ? List.of()
            : FILES.get(table, head.manifestListLocation(), () -> filesOf(table, head));
    return new Ledger(commit, new LinkedHashSet<>(files));
  }

  private static List<LedgerFile> filesOf(Table table, Snapshot snapshot) {
    List<LedgerFile> files = new ArrayList<>();
    for (ManifestFile manifest : snapshot.dataManifests(table.io())) {
      try (var live = ManifestFiles.read(manifest, table.io(), table.specs())) {
        live.forEach(file -> files.add(LedgerFile.of(file)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return files;
  }

  /** The record of the table as a whole. It is empty if the sink has never written the table. */
  Optional<LedgerTable> header() {
    return headerFiles().stream()
        .findFirst()
        .map(it -> HEADERS.get(commit.table(), it.file().location(), () -> onlyItem(it)))
        .map(item -> LedgerTable.decode(requireNonNull(item.entry())));
  }

  private LedgerFile.Item onlyItem(LedgerFile file) {
    try (var items = new MergedLedgerFiles(io(), List.of(file))) {
      return requireNonNull(items.next());
    }
  }

  void store(LedgerTable header) {
    headerFiles().forEach(files::remove);
    var item = new LedgerFile.Item("", header.encode(), null);
    files.addAll(LedgerFile.write(commit, LedgerFile.HEADER, List.of(item).iterator()));
  }

  /** The entries that it has of these names. */
  Map<EntryName, LedgerEntry> find(LedgerTable table, Collection<EntryName> names) {
    Map<EntryName, LedgerEntry> entries = new HashMap<>();
    findEncoded(names)
        .forEach((name, bytes) -> entries.put(name, LedgerEntry.decode(table, bytes)));
    return entries;
  }

  /** As {@link #find}, with each entry as it is stored. */
  Map<EntryName, byte[]> findEncoded(Collection<EntryName> names) {
    Map<String, LedgerFile.Item> items = findIn(entryFiles(), keysOf(names));
    Map<EntryName, byte[]> entries = new HashMap<>();
    for (EntryName name : names) {
      LedgerFile.Item item = items.get(name.key().text());
      if (item != null && item.entry() != null) {
        entries.put(name, item.entry());
      }
    }
    return entries;
  }

  /** Whether it has, or has had, an entry for one of these sorted keys. */
  boolean hasAny(List<String> keys) {
    List<LedgerFile.Item> found = new ArrayList<>();
    for (LedgerFile file : entryFiles()) {
      file.find(io(), keys, found::add);
      if (!found.isEmpty()) {
        return true;
      }
    }
    return false;
  }

  static Collection<String> keysOf(Collection<EntryName> names) {
    return Collections2.transform(names, it -> it.key().text());
  }

  private Map<String, LedgerFile.Item> findIn(
      List<LedgerFile> newestFirst, Collection<String> keys) {
    Map<String, LedgerFile.Item> items = new HashMap<>();
    List<String> missing = new ArrayList<>(keys);
    missing.sort(LedgerFile.KEY_ORDER);
    for (LedgerFile file : newestFirst) {
      int known = items.size();
      file.find(io(), missing, item -> items.put(item.key(), item));
      if (items.size() > known) {
        missing.removeIf(items::containsKey);
      }
    }
    return items;
  }

  /** Stores these entries, and forgets those that are empty. */
  void put(Map<EntryName, LedgerEntry> entries, long now) {
    put(entries.entrySet().stream().map(it -> item(it.getKey(), it.getValue(), now)));
  }

  void delete(Collection<EntryName> names) {
    put(names.stream().map(name -> new LedgerFile.Item(name.key().text(), null, null)));
  }

  private void put(Stream<LedgerFile.Item> items) {
    var byKey = Comparator.comparing(LedgerFile.Item::key, LedgerFile.KEY_ORDER);
    putSorted(items.sorted(byKey).iterator());
  }

  void putSorted(Iterator<LedgerFile.Item> items) {
    files.addAll(LedgerFile.write(commit, nextNumber(), items));
  }

  /** Replaces files with their newest records, as changed. Those take the oldest file's number. */
  void merge(List<LedgerFile> merged, UnaryOperator<Iterator<LedgerFile.Item>> change) {
    long number = merged.stream().mapToLong(LedgerFile::number).min().orElseThrow();
    try (var items = new MergedLedgerFiles(io(), merged)) {
      files.addAll(LedgerFile.write(commit, number, change.apply(items)));
    }
    merged.forEach(files::remove);
  }

  private static LedgerFile.Item item(EntryName name, LedgerEntry entry, long now) {
    return LedgerFile.Item.of(name.key().text(), entry, now);
  }

  /** Gives all entries that it has now, a page at a time. */
  void scan(LedgerTable table, Consumer<Map<EntryName, LedgerEntry>> pages) {
    try (var items = new MergedLedgerFiles(io(), entryFiles())) {
      pagesOf(items).forEachRemaining(page -> pages.accept(decode(table, page)));
    }
  }

  /** Reads only as far as the first entry that passes the test. */
  boolean anyMatch(LedgerTable table, Predicate<LedgerEntry> test) {
    try (var items = new MergedLedgerFiles(io(), entryFiles())) {
      return Iterators.any(
          pagesOf(items), page -> decode(table, page).values().stream().anyMatch(test));
    }
  }

  /**
   * Writes all entries anew, and so leaves none that a newer one hides.
   *
   * @param change changes a page's entries, and returns the names of those that it has changed
   */
  void rewrite(
      LedgerTable table, Function<Map<EntryName, LedgerEntry>, Set<EntryName>> change, long now) {
    List<LedgerFile> old = entryFiles();
    try (var items = new MergedLedgerFiles(io(), old)) {
      Iterator<LedgerFile.Item> changed =
          Iterators.concat(
              Iterators.transform(pagesOf(items), page -> rewrite(table, page, change, now)));
      files.addAll(LedgerFile.write(commit, nextNumber(), changed));
    }
    old.forEach(files::remove);
  }

  private static Iterator<LedgerFile.Item> rewrite(
      LedgerTable table,
      List<LedgerFile.Item> page,
      Function<Map<EntryName, LedgerEntry>, Set<EntryName>> change,
      long now) {
    Map<EntryName, LedgerEntry> entries = decode(table, page);
    Set<EntryName> changed = change.apply(entries);
    return Streams.zip(
            page.stream(),
            entries.entrySet().stream(),
            (item, it) ->
                changed.contains(it.getKey()) ? item(it.getKey(), it.getValue(), now) : item)
        .filter(item -> item.entry() != null)
        .iterator();
  }

  private static Iterator<List<LedgerFile.Item>> pagesOf(Iterator<LedgerFile.Item> items) {
    return Iterators.partition(Iterators.filter(items, it -> it.entry() != null), KEYS_PER_PAGE);
  }

  private static Map<EntryName, LedgerEntry> decode(LedgerTable table, List<LedgerFile.Item> page) {
    Map<EntryName, LedgerEntry> entries = new LinkedHashMap<>();
    for (LedgerFile.Item item : page) {
      entries.put(
          EntryName.of(new RowKey(item.key())),
          LedgerEntry.decode(table, requireNonNull(item.entry())));
    }
    return entries;
  }

  /** Whether the commits since an earlier ledger was read have left the header and these alone. */
  boolean agreesWith(Ledger earlier, Collection<String> keys) {
    List<LedgerFile> changed = new ArrayList<>(onlyIn(files, earlier.stored));
    changed.addAll(onlyIn(earlier.stored, files));
    return changed.stream().noneMatch(it -> it.number() == LedgerFile.HEADER)
        && findIn(changed, keys).isEmpty();
  }

  private static List<LedgerFile> onlyIn(Set<LedgerFile> some, Set<LedgerFile> others) {
    Set<String> known = locations(others);
    return some.stream().filter(it -> !known.contains(it.file().location())).toList();
  }

  /** Whether it was read with the same files as an earlier ledger, and so agrees on every key. */
  boolean startsAs(Ledger earlier) {
    return locations(stored).equals(locations(earlier.stored));
  }

  /** Makes the changes of an earlier ledger, with which it {@link #agreesWith agrees}. */
  void repeat(Ledger earlier) {
    Set<String> removed = locations(Sets.difference(earlier.stored, earlier.files));
    files.removeIf(it -> removed.contains(it.file().location()));
    files.addAll(Sets.difference(earlier.files, earlier.stored));
  }

  private static Set<String> locations(Collection<LedgerFile> files) {
    return files.stream().map(it -> it.file().location()).collect(toSet());
  }

  /** Adds its changes to the commit. Gives the summary that the rows' snapshot must have. */
  Map<String, String> stage() {
    if (commit.table().snapshot(BRANCH) == null) {
      commit.createEmptyBranch(BRANCH);
    }
    var changes = new FileChanges();
    Sets.difference(files, stored).forEach(it -> changes.added.add(it.file()));
    Sets.difference(stored, files).forEach(it -> changes.removed.add(it.file()));
    changes.stage(commit.table(), BRANCH, LedgerBranch.OWN_SUMMARY);
    String manifestList = commit.table().snapshot(BRANCH).manifestListLocation();
    FILES.put(commit.table(), manifestList, List.copyOf(files));
    return LedgerBranch.summaryIn(commit.table());
  }

  private List<LedgerFile> headerFiles() {
    return files.stream().filter(it -> it.number() == LedgerFile.HEADER).toList();
  }

  /** Newest first. */
  List<LedgerFile> entryFiles() {
    return files.stream()
        .filter(it -> it.number() != LedgerFile.HEADER)
        .sorted(Comparator.comparingLong(LedgerFile::number).reversed())
        .toList();
  }

  private long nextNumber() {
    return files.stream().mapToLong(LedgerFile::number).max().orElse(LedgerFile.HEADER) + 1;
  }

  private FileIO io() {
    return commit.table().io();
  }
}
