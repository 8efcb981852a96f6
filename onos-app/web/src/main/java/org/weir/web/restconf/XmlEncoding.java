package org.weir.web.restconf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.Collection;
import java.util.List;
import javax.annotation.Nullable;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.data.api.schema.NormalizedNode;
import org.opendaylight.yangtools.yang.data.codec.xml.XMLStreamNormalizedNodeStreamWriter;
import org.opendaylight.yangtools.yang.model.api.DataNodeContainer;
import org.opendaylight.yangtools.yang.model.api.DataSchemaNode;
import org.opendaylight.yangtools.yang.model.api.LeafListSchemaNode;
import org.opendaylight.yangtools.yang.model.api.ListSchemaNode;
import org.opendaylight.yangtools.yang.model.api.TypedDataSchemaNode;
import org.opendaylight.yangtools.yang.model.api.type.StringTypeDefinition;
import org.w3c.dom.CharacterData;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.weir.api.Json;
import org.weir.api.WeirException;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** XML, as RFC 7950 has it. */
final class XmlEncoding implements Encoding {
    private static final String NOTIFICATION = "urn:ietf:params:xml:ns:netconf:notification:1.0";
    private static final int DEEPEST = 32;

    private interface Content {
        void write(XMLStreamWriter xml) throws XMLStreamException, IOException;
    }

    @Override
    public String mediaType() {
        return "application/yang-data+xml";
    }

    @Override
    public List<NormalizedNode> read(String text, Place parent, @Nullable QName wrapper) {
        Element root = parse(text);
        if (wrapper != null
                && !(wrapper.getLocalName().equals(root.getLocalName())
                        && wrapper.getNamespace().toString().equals(root.getNamespaceURI()))) {
            throw new RestconfError(
                    400,
                    "malformed-message",
                    "the body must be one element called "
                            + wrapper.getLocalName()
                            + ", in "
                            + wrapper.getNamespace());
        }
        return JSON.check(
                members(wrapper == null ? root.getOwnerDocument() : root, parent), parent);
    }

    /** Without a document type, nothing can be included from elsewhere or expanded. */
    private static Element parse(String text) {
        try {
            var factory = DocumentBuilderFactory.newDefaultInstance();
            factory.setNamespaceAware(true);
            factory.setCoalescing(true);
            factory.setIgnoringComments(true);
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            factory.setAttribute(
                    "http://www.oracle.com/xml/jaxp/properties/maxElementDepth", DEEPEST);
            var builder = factory.newDocumentBuilder();
            builder.setErrorHandler(new DefaultHandler());
            return builder.parse(new InputSource(new StringReader(text))).getDocumentElement();
        } catch (SAXParseException e) {
            throw new WeirException(
                    WeirException.Kind.INVALID,
                    "this is not XML: " + e.getMessage(),
                    Math.max(0, e.getLineNumber()),
                    e.getColumnNumber());
        } catch (SAXException | IOException | ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The library's XML parser would trim a pipeline's text, so its JSON parser gets the nodes. */
    private static ObjectNode members(Node element, Place place) {
        ObjectNode members = Json.object();
        for (var child = element.getFirstChild(); child != null; child = child.getNextSibling()) {
            if (child instanceof Element) {
                DataSchemaNode schema = place.child(child.getNamespaceURI(), child.getLocalName());
                String name = Model.qualified(schema.getQName());
                JsonNode value = value((Element) child, schema, place);
                if (schema instanceof ListSchemaNode || schema instanceof LeafListSchemaNode) {
                    members.withArray(name).add(value);
                } else if (members.replace(name, value) != null) {
                    throw WeirException.invalid("'" + child.getLocalName() + "' is there twice");
                }
            } else if (child instanceof CharacterData && !child.getNodeValue().isBlank()) {
                throw WeirException.invalid("'" + element.getLocalName() + "' holds no text");
            }
        }
        return members;
    }

    private static JsonNode value(Element element, DataSchemaNode schema, Place parent) {
        if (schema instanceof DataNodeContainer) {
            return members(element, parent.enter(schema.getQName()));
        } else if (element.getElementsByTagName("*").getLength() > 0) {
            throw WeirException.invalid("'" + element.getLocalName() + "' holds only text");
        }
        boolean isString = ((TypedDataSchemaNode) schema).getType() instanceof StringTypeDefinition;
        return TextNode.valueOf(
                isString ? element.getTextContent() : element.getTextContent().strip());
    }

    /** A parser would read a plain carriage return as a line feed. */
    private static String document(Content content) {
        StringWriter text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            content.write(xml);
            xml.writeEndDocument();
            xml.flush();
        } catch (XMLStreamException | IOException e) {
            throw new IllegalStateException(e);
        }
        return text.toString().replace("\r", "&#13;");
    }

    private static void open(XMLStreamWriter xml, String namespace, String name)
            throws XMLStreamException {
        xml.writeStartElement(name);
        xml.writeDefaultNamespace(namespace);
    }

    private static void write(
            XMLStreamWriter xml,
            Collection<? extends NormalizedNode> nodes,
            Place parent,
            @Nullable QName wrapper,
            int depth)
            throws XMLStreamException, IOException {
        if (wrapper != null) {
            open(xml, wrapper.getNamespace().toString(), wrapper.getLocalName());
        }
        new TreeWriter(
                        XMLStreamNormalizedNodeStreamWriter.create(
                                xml, parent.stack().toInference()))
                .writeAll(nodes, parent.schema(), depth);
    }

    @Override
    public String write(
            Collection<? extends NormalizedNode> nodes,
            Place parent,
            @Nullable QName wrapper,
            int depth) {
        return document(xml -> write(xml, nodes, parent, wrapper, depth));
    }

    @Override
    public String write(ObjectNode document) {
        return document(xml -> writeMembers(xml, document));
    }

    private static void writeMembers(XMLStreamWriter xml, JsonNode object)
            throws XMLStreamException {
        for (String name : ImmutableList.copyOf(object.fieldNames())) {
            JsonNode member = object.get(name);
            int colon = name.indexOf(':');
            for (JsonNode value : member.isArray() ? member : List.of(member)) {
                xml.writeStartElement(name.substring(colon + 1));
                if (colon > 0) {
                    xml.writeDefaultNamespace(
                            Model.module(name.substring(0, colon)).getNamespace().toString());
                }
                xml.writeCharacters(value.isNull() ? "" : value.asText());
                writeMembers(xml, value);
                xml.writeEndElement();
            }
        }
    }

    @Override
    public String notification(String time, QName name, List<NormalizedNode> content) {
        return document(
                xml -> {
                    open(xml, NOTIFICATION, "notification");
                    writeMembers(xml, Json.object().put("eventTime", time));
                    write(xml, content, Place.ROOT.enter(name), name, TreeWriter.UNBOUNDED);
                });
    }
}
