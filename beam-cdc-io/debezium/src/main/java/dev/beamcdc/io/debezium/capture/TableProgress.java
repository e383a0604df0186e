package dev.beamcdc.io.debezium.capture;

import dev.beamcdc.change.TableId;
import dev.beamcdc.change.rule.TableOutput;
import java.util.List;

/**
 * What a checkpoint holds of one table.
 *
 * @param epoch that of its logged changes
 * @param fingerprint of the rules that its changes have gone through
 * @param definition as the catalog last showed it; empty if it has not yet
 * @param columns the names that its last change had
 * @param formerColumns names that it has had and lost, under which a sink may still hold values
 * @param outputs what the rules made of its last change; none if it has had none
 * @param loadedRows how many rows its present or last load has read
 */
public record TableProgress(
    TableId id,
    Phase phase,
    long epoch,
    long fingerprint,
    String definition,
    List<String> columns,
    List<String> formerColumns,
    List<TableOutput> outputs,
    long loadedRows) {}
