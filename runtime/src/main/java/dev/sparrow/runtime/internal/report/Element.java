package dev.sparrow.runtime.internal.report;

import dev.sparrow.config.internal.Wording;
import java.util.List;

/** An element of HTML or SVG. It escapes every text and value that it is given, so none can become markup. */
final class Element {
    private final String tag;
    private final StringBuilder attributes = new StringBuilder();
    private final StringBuilder content = new StringBuilder();

    private Element(String tag) {
        this.tag = tag;
    }

    static Element of(String tag) {
        return new Element(tag);
    }

    static Element of(String tag, String cssClass) {
        return new Element(tag).set("class", cssClass);
    }

    Element set(String attribute, String value) {
        attributes
                .append(' ')
                .append(attribute)
                .append("=\"")
                .append(escaped(value))
                .append('"');
        return this;
    }

    Element set(String attribute, double value) {
        return set(attribute, Wording.format("%.1f", value));
    }

    Element text(String text) {
        content.append(escaped(text));
        return this;
    }

    Element add(Element... children) {
        return add(List.of(children));
    }

    Element add(List<Element> children) {
        children.forEach(content::append);
        return this;
    }

    @Override
    public String toString() {
        return "<" + tag + attributes + ">" + content + "</" + tag + ">";
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }
}
