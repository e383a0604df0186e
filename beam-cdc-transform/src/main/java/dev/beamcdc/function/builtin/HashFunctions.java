package dev.beamcdc.function.builtin;

import static dev.beamcdc.function.Family.BYTES;
import static dev.beamcdc.function.Family.INTEGER;
import static dev.beamcdc.function.Family.STRING;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.beamcdc.function.Accepts;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Kernel;
import dev.beamcdc.function.SqlFunction;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.declaration.Section;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.ValueException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

@Section("Hashes")
final class HashFunctions {
  private static final String OF_VALUE =
      " of bytes or of text in UTF-8, in lower-case hexadecimal.";

  private HashFunctions() {}

  @SqlFunction(
      name = "MD5",
      returns = "STRING",
      description = "The MD5 hash" + OF_VALUE,
      examples = "MD5('abc') => \"900150983cd24fb0d6963f7d28e17f72\"")
  static Term md5(Binding call, @Accepts({STRING, BYTES}) Term value) {
    return call.optimised()
        ? call.apply(new Md5Kernel(), DataType.STRING, value)
        : hash(call, "MD5", value);
  }

  @SqlFunction(
      name = "SHA1",
      returns = "STRING",
      description = "The SHA-1 hash" + OF_VALUE,
      examples = "SUBSTR(SHA1('abc'), 1, 8) => \"a9993e36\"")
  static Term sha1(Binding call, @Accepts({STRING, BYTES}) Term value) {
    return hash(call, "SHA-1", value);
  }

  @SqlFunction(
      name = "SHA224",
      returns = "STRING",
      description = "The SHA-224 hash" + OF_VALUE,
      examples = "SUBSTR(SHA224('abc'), 1, 8) => \"23097d22\"")
  static Term sha224(Binding call, @Accepts({STRING, BYTES}) Term value) {
    return hash(call, "SHA-224", value);
  }

  @SqlFunction(
      name = "SHA256",
      returns = "STRING",
      description = "The SHA-256 hash" + OF_VALUE,
      examples = "SUBSTR(SHA256('abc'), 1, 8) => \"ba7816bf\"")
  static Term sha256(Binding call, @Accepts({STRING, BYTES}) Term value) {
    return hash(call, "SHA-256", value);
  }

  @SqlFunction(
      name = "SHA384",
      returns = "STRING",
      description = "The SHA-384 hash" + OF_VALUE,
      examples = "SUBSTR(SHA384('abc'), 1, 8) => \"cb00753f\"")
  static Term sha384(Binding call, @Accepts({STRING, BYTES}) Term value) {
    return hash(call, "SHA-384", value);
  }

  @SqlFunction(
      name = "SHA512",
      returns = "STRING",
      description = "The SHA-512 hash" + OF_VALUE,
      examples = "SUBSTR(SHA512('abc'), 1, 8) => \"ddaf35a1\"")
  static Term sha512(Binding call, @Accepts({STRING, BYTES}) Term value) {
    return hash(call, "SHA-512", value);
  }

  @SqlFunction(
      name = "SHA2",
      returns = "STRING",
      description = "The SHA-2 hash of 224, 256, 384 or 512 bits.",
      examples = "SHA2('abc', 256) = SHA256('abc') => true")
  static Term sha2(
      Binding call, @Accepts({STRING, BYTES}) Term value, @Accepts(INTEGER) Term bits) {
    Kernel kernel =
        run -> {
          Map<Long, HexDigest> digests = new HashMap<>();
          run.computeEachRow(
              row ->
                  digests
                      .computeIfAbsent(run.argument(1).getLong(row), HashFunctions::sha2Digest)
                      .of(bytes(run.argument(0).getObject(row))));
        };
    return call.apply(kernel, DataType.STRING, value, bits);
  }

  @SqlFunction(
      name = "HMAC_SHA256",
      returns = "STRING",
      description =
          "The keyed hash"
              + OF_VALUE
              + " Unlike a plain hash of an e-mail address, it cannot be looked up in a dictionary.",
      examples =
          "SUBSTR(HMAC_SHA256('what do ya want for nothing?', 'Jefe'), 1, 8) => \"5bdcc146\"")
  static Term hmacSha256(
      Binding call, @Accepts({STRING, BYTES}) Term value, @Accepts({STRING, BYTES}) Term key) {
    Kernel kernel =
        run -> {
          Map<Object, HashFunction> macs = new HashMap<>();
          run.computeEachRow(
              row ->
                  macs.computeIfAbsent(run.argument(1).getObject(row), HashFunctions::mac)
                      .hashBytes(bytes(run.argument(0).getObject(row)))
                      .toString());
        };
    return call.apply(kernel, DataType.STRING, value, key);
  }

  private static HashFunction mac(Object key) {
    byte[] bytes = bytes(key);
    if (bytes.length == 0) {
      throw new ValueException("the key is empty");
    }
    return Hashing.hmacSha256(bytes);
  }

  private static Term hash(Binding call, String algorithm, Term value) {
    Kernel kernel =
        run -> {
          var digest = new HexDigest(algorithm);
          run.computeEachRow(row -> digest.of(bytes(run.argument(0).getObject(row))));
        };
    return call.apply(kernel, DataType.STRING, value);
  }

  private static HexDigest sha2Digest(long bits) {
    if (bits != 224 && bits != 256 && bits != 384 && bits != 512) {
      throw new ValueException("the hash length must be 224, 256, 384 or 512");
    }
    return new HexDigest("SHA-" + bits);
  }

  static byte[] bytes(Object value) {
    return value instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : (byte[]) value;
  }
}
