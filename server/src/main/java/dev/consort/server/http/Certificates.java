package dev.consort.server.http;

import dev.consort.algebra.errors.Problem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;

/** Reads a server's certificate and key from PEM files. */
public final class Certificates {
  private static final char[] NO_PASSWORD = {};

  private Certificates() {}

  /** The first file has the certificate, then any that vouch for it. One file may hold all. */
  public static SSLContext load(Path certificateFile, Path keyFile) {
    try {
      List<Certificate> chain = new ArrayList<>();
      for (Object block : blocks(certificateFile)) {
        if (block instanceof X509CertificateHolder holder) {
          chain.add(
              CertificateFactory.getInstance("X.509")
                  .generateCertificate(new ByteArrayInputStream(holder.getEncoded())));
        }
      }
      if (chain.isEmpty()) {
        throw problem(certificateFile + " holds no certificate in PEM form").exception();
      }
      PrivateKey key = key(keyFile, chain.get(0));
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      store.setKeyEntry("server", key, NO_PASSWORD, chain.toArray(Certificate[]::new));
      var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, NO_PASSWORD);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return context;
    } catch (GeneralSecurityException | IOException failure) {
      throw problem("cannot use " + certificateFile + ": " + failure.getMessage()).exception();
    }
  }

  private static PrivateKey key(Path file, Certificate certificate) throws IOException {
    for (Object block : blocks(file)) {
      if (block instanceof PEMEncryptedKeyPair || block instanceof PKCS8EncryptedPrivateKeyInfo) {
        throw problem("the key in " + file + " is encrypted")
            .withHelp("`openssl pkey` writes it without its passphrase")
            .exception();
      }
      Object plain = block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block;
      if (plain instanceof PrivateKeyInfo info) {
        return matching(info.getEncoded(), certificate)
            .orElseThrow(
                () -> problem("the key in " + file + " is not the certificate's").exception());
      }
    }
    throw problem(file + " holds no private key in PEM form")
        .withHelp("name the key's file with `--tls-key`")
        .exception();
  }

  /** A wrong key would otherwise show only as failed handshakes. */
  private static Optional<PrivateKey> matching(byte[] encoded, Certificate certificate) {
    String algorithm = certificate.getPublicKey().getAlgorithm();
    try {
      PrivateKey key =
          KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(encoded));
      Signature signature =
          Signature.getInstance(
              switch (algorithm) {
                case "RSA" -> "SHA256withRSA";
                case "EC" -> "SHA256withECDSA";
                default -> algorithm;
              });
      signature.initSign(key);
      byte[] signed = signature.sign();
      signature.initVerify(certificate.getPublicKey());
      return signature.verify(signed) ? Optional.of(key) : Optional.empty();
    } catch (GeneralSecurityException ofAnotherKind) {
      return Optional.empty();
    }
  }

  private static List<Object> blocks(Path file) {
    List<Object> blocks = new ArrayList<>();
    try (var pem = new PEMParser(Files.newBufferedReader(file, StandardCharsets.ISO_8859_1))) {
      for (Object block = pem.readObject(); block != null; block = pem.readObject()) {
        blocks.add(block);
      }
    } catch (NoSuchFileException missing) {
      throw problem("there is no file " + file).exception();
    } catch (IOException | IllegalStateException unreadable) {
      throw problem("cannot read " + file + ": " + unreadable).exception();
    }
    return blocks;
  }

  private static Problem problem(String message) {
    return Problem.of(Problem.Category.SETTINGS, message);
  }
}
