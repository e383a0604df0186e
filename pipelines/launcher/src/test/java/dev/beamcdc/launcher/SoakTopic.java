package dev.beamcdc.launcher;

import dev.beamcdc.io.testdb.KafkaBroker;
import java.io.IOException;
import java.sql.JDBCType;
import java.util.List;
import java.util.Map;

/** The Kafka sink, as a consumer of every record sees it. */
final class SoakTopic implements SoakSink {
  private final KafkaBroker broker = KafkaBroker.start();
  private final SoakServer server = new SoakServer(broker.putBehindProxy(), broker::restart);
  private final LiveTopic topic = new LiveTopic(broker);

  @Override
  public String yaml() {
    return topic.yaml();
  }

  @Override
  public List<Map<String, String>> rows(String table) {
    return topic.rows(table);
  }

  @Override
  public String spelling(JDBCType type, String text) {
    return LiveTopic.spelling(type, text);
  }

  @Override
  public boolean wasGivenHiddenValue() {
    return topic.everHeld(SoakTable.HIDDEN);
  }

  @Override
  public SoakServer server() {
    return server;
  }

  @Override
  public void close() throws IOException {
    topic.close();
    server.proxy().close();
    broker.close();
  }
}
