package dev.beamcdc.io.debezium.capture;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import dev.beamcdc.change.TableId;
import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.Catalog;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.LogPosition;
import dev.beamcdc.io.debezium.database.Resumption;
import dev.beamcdc.io.debezium.database.SourceDatabase;
import dev.beamcdc.io.debezium.database.SourceTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Works out where a connection to the source goes on, and what has happened to the tables. */
final class SessionStart {
  private static final Logger LOG = LoggerFactory.getLogger(SessionStart.class);

  final FollowedTables tables;
  final TableChoice chooser;
  final LogOffset from;
  final CatalogWatch.Inspection inspection;

  /** Empty if new tables are added. */
  final Set<TableId> allowed;

  /** The last change that the job has had, in the log that it reads now. */
  LogPosition last;

  SessionStart(
      CaptureJob job, SourceDatabase database, CheckpointGate checkpoints, CaptureProgress stored)
      throws SQLException {
    CaptureException.refuse(job.settings(), database.problems());
    long serverTime = database.serverTime();
    var epochs = new Epochs(serverTime, stored.epoch());
    tables = new FollowedTables(job, checkpoints, epochs, stored);
    last = stored.last();
    long tick = tables.ticks.next();
    long time = System.currentTimeMillis();
    database.recall(
        stored.tables().stream()
            .map(TableProgress::definition)
            .filter(it -> !it.isEmpty())
            .toList());
    database.recallRenames(stored.renames());
    Catalog catalog = database.catalog();
    chooser = new TableChoice(job.settings(), job.downstream());
    boolean addsTables = job.tuning().addsNewTables();
    TableChoice.Choice choice;
    Set<TableId> unpublished;
    if (stored.restart() == null) {
      choice = chooser.chooseAll(catalog);
      unpublished = database.follow(choice.captured());
      from = database.begin();
      begin(choice);
      allowed = addsTables ? Set.of() : followed();
    } else {
      Resumption resumption = database.resume(stored.restart());
      from = resumption.from();
      List<String> scope = stored.scopeOfVersion1();
      if (scope != null) {
        upgrade(database, chooser.choose(catalog, table -> true), scope);
      }
      allowed = addsTables ? Set.of() : stored.allowed().isEmpty() ? followed() : stored.allowed();
      choice = chooser.choose(catalog, this::allows);
      unpublished = database.follow(choice.captured());
      resume(resumption.continuity(), choice);
    }
    inspection =
        new CatalogWatch.Inspection(
            tick, time, serverTime, choice, unpublished, database.markLog());
  }

  boolean allows(TableId table) {
    return allowed.isEmpty() || allowed.contains(table);
  }

  private Set<TableId> followed() {
    return tables.all().stream().map(table -> table.id).collect(toSet());
  }

  private void begin(TableChoice.Choice choice) {
    tables.epochs.advance();
    choice
        .captured()
        .forEach(it -> tables.addDue(it.id(), new Phase.Due(FollowedTable.FIRST, true)));
    if (tables.job.sinkForgets() && !tables.job.settings().takesSnapshot()) {
      tables.checkpoints.pauseLog();
    }
  }

  /** Format version 1 has no tables, so they are taken to be as the catalog and the rules are. */
  private void upgrade(SourceDatabase database, TableChoice.Choice choice, List<String> scope)
      throws SQLException {
    Set<TableId> complete = database.capturedByVersion1(scope, choice.captured());
    for (SourceTable source : choice.captured()) {
      if (complete.contains(source.id())) {
        tables.add(source.id(), new Phase.Streaming(0, null)).upgrade(source);
      } else {
        tables.addNew(source.id());
      }
    }
    renumber("the job was upgraded, and the table has no key");
  }

  private void resume(Resumption.Continuity continuity, TableChoice.Choice choice) {
    if (continuity != Resumption.Continuity.SAME_LOG) {
      LOG.warn("Another server has taken over as {}.", tables.job.settings());
      renumber("another server has taken over, and the table has no key");
    }
    if (continuity == Resumption.Continuity.LOST_TRANSACTIONS) {
      tables.all().forEach(it -> it.restartLoad("the new server lacks some transactions"));
    }
    if (tables.job.settings().takesSnapshot()) {
      tables.epochs.advance();
    }
    Map<TableId, SourceTable> now = Maps.uniqueIndex(choice.captured(), SourceTable::id);
    for (FollowedTable table : List.copyOf(tables.all())) {
      if (!chooser.captures(table.id, choice.existing()::contains)) {
        tables.remove(table.id);
      } else if (table.checkRules()) {
        table.edited(now.get(table.id));
        table.withholdLostColumns(now.get(table.id));
        // If the edit were undone after a crash, no checkpoint would know of the rows it made.
        tables.checkpoints.pauseLog();
      } else {
        // The edit may have been made before an earlier start, which did not get through the log.
        if (table.phase() instanceof Phase.Due) {
          table.withholdLostColumns(now.get(table.id));
        }
        table.resumeLoad();
      }
    }
  }

  /**
   * Goes on in a log whose changes have other positions than before. Some come twice, which only a
   * table without a key cannot take.
   */
  private void renumber(String reasonWithoutKey) {
    tables.epochs.advance();
    last = LogPosition.NONE;
    for (FollowedTable table : tables.all()) {
      table.renumber();
      if (table.lacksKey()) {
        table.restartLoad(reasonWithoutKey);
      }
    }
    tables.checkpoints.pauseLog();
  }
}
