package dev.sparrow.config.internal;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import dev.sparrow.config.BadInputException;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/** What a user set, before the defaults are added. Single keys win over files, and later ones over earlier ones. */
public record Overrides(Config files, Config keys) {
    public static final Overrides NONE = new Overrides(ConfigFactory.empty(), ConfigFactory.empty());

    public Overrides withFile(Path file) {
        var options = ConfigParseOptions.defaults()
                .setSyntax(ConfigSyntax.CONF)
                .setAllowMissing(false)
                .setOriginDescription(file.toString());
        try {
            // The parser's own message for a missing file is a Java exception's name.
            Files.size(file);
            Config parsed = file.getFileSystem().equals(FileSystems.getDefault())
                    ? ConfigFactory.parseFile(file.toFile(), options)
                    : ConfigFactory.parseString(Files.readString(file), options);
            return new Overrides(parsed.withFallback(files), keys);
        } catch (IOException e) {
            throw Wording.cannot("read", file, e);
        } catch (ConfigException e) {
            throw unparsable(e);
        }
    }

    /** Sets one key. A value that starts with a bracket, a brace or a quote is HOCON; any other is taken as typed. */
    public Overrides with(String key, String value) {
        String text = value.strip();
        if (!text.startsWith("[") && !text.startsWith("{") && !text.startsWith("\"")) {
            return withText(key, text.isEmpty() ? value : text);
        }
        try {
            var options = ConfigParseOptions.defaults().setOriginDescription(key + "=" + text);
            return with(
                    key,
                    text,
                    ConfigFactory.parseString("value = " + text, options)
                            .resolve()
                            .getValue("value"));
        } catch (ConfigException e) {
            throw unparsable(e);
        }
    }

    public Overrides withText(String key, String text) {
        return with(key, text, ConfigValueFactory.fromAnyRef(text));
    }

    /** Sets {@code data.label}, unless there are none. One is kept as a name, which is how a user would write it. */
    public Overrides withLabels(List<String> columns) {
        return columns.isEmpty()
                ? this
                : with(
                        "data.label",
                        String.join(",", columns),
                        ConfigValueFactory.fromAnyRef(columns.size() == 1 ? columns.getFirst() : columns));
    }

    private Overrides with(String key, String typed, ConfigValue value) {
        try {
            Config one = ConfigValueFactory.fromMap(
                            value.atPath(key.strip()).root().unwrapped(), key + "=" + typed)
                    .toConfig();
            return new Overrides(files, one.withFallback(keys));
        } catch (ConfigException e) {
            throw new BadInputException(
                    Wording.quote(key) + " is not a key. Put a name with special characters in double quotes.", e);
        }
    }

    /** These overrides, over settings that stand in for the defaults. */
    public Overrides over(Config base) {
        return new Overrides(files.withFallback(base), keys);
    }

    /** With the named tables spelt like those of a model. */
    public Overrides forTables(Collection<String> tables) {
        return new Overrides(Names.withTablesSpeltAs(tables, files), Names.withTablesSpeltAs(tables, keys));
    }

    /** All that the user set, as one tree. */
    public Config given() {
        return keys.withFallback(files).resolve();
    }

    public Settings settings() {
        try {
            Config given = given();
            return Settings.read(
                    Section.root(given.withFallback(Defaults.under(given)).root()));
        } catch (ConfigException e) {
            throw unparsable(e);
        }
    }

    private static BadInputException unparsable(ConfigException cause) {
        return new BadInputException("Cannot parse the settings: " + cause.getMessage(), cause);
    }
}
