package org.weir.web.restconf;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.data.codec.gson.JSONCodecFactory;
import org.opendaylight.yangtools.yang.data.codec.gson.JSONCodecFactorySupplier;
import org.opendaylight.yangtools.yang.model.api.EffectiveModelContext;
import org.opendaylight.yangtools.yang.model.api.Module;
import org.opendaylight.yangtools.yang.model.repo.api.YangTextSchemaSource;
import org.opendaylight.yangtools.yang.parser.api.YangParserException;
import org.opendaylight.yangtools.yang.parser.impl.DefaultYangParserFactory;
import org.opendaylight.yangtools.yang.xpath.impl.AntlrXPathParserFactory;

/** The YANG modules, which decide what RESTCONF reads and writes. */
final class Model {
    static final String WEIR = "weir";
    static final String RESTCONF = "ietf-restconf";

    /** Their files, by name. Those after the first four are only imported. */
    private static final List<String> FILES =
            List.of(
                    "weir",
                    "ietf-yang-library@2019-01-04",
                    "ietf-restconf-monitoring@2017-01-26",
                    "ietf-datastores@2018-02-14",
                    "ietf-restconf@2017-01-26",
                    "ietf-yang-types@2013-07-15",
                    "ietf-inet-types@2013-07-15");

    private static final int IMPLEMENTED = 4;

    static final EffectiveModelContext CONTEXT = load();
    static final JSONCodecFactory CODECS = JSONCodecFactorySupplier.RFC7951.createLazy(CONTEXT);

    private Model() {}

    private static EffectiveModelContext load() {
        try {
            var parser = new DefaultYangParserFactory(new AntlrXPathParserFactory()).createParser();
            for (String file : FILES) {
                parser.addSource(YangTextSchemaSource.forResource(Model.class, pathOf(file)));
            }
            return parser.buildEffectiveModel();
        } catch (IOException | YangParserException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String pathOf(String file) {
        return "/META-INF/yang/" + file + ".yang";
    }

    private static String fileOf(Module module) {
        return FILES.stream()
                .filter(file -> (file + "@").startsWith(module.getName() + "@"))
                .findFirst()
                .orElseThrow();
    }

    static InputStream source(Module module) {
        return Model.class.getResourceAsStream(pathOf(fileOf(module)));
    }

    static boolean isImplemented(Module module) {
        return FILES.indexOf(fileOf(module)) < IMPLEMENTED;
    }

    static Optional<Module> find(String name) {
        return CONTEXT.findModules(name).stream().map(Module.class::cast).findFirst();
    }

    static Module module(String name) {
        return find(name)
                .orElseThrow(
                        () ->
                                new RestconfError(
                                        400,
                                        "unknown-namespace",
                                        "there is no module '" + name + "'"));
    }

    static QName name(String module, String local) {
        try {
            return QName.create(module(module).getQNameModule(), local);
        } catch (IllegalArgumentException e) {
            throw new RestconfError(400, "unknown-element", "'" + local + "' is no identifier");
        }
    }

    static String qualified(QName name) {
        return CONTEXT.findModule(name.getModule()).orElseThrow().getName()
                + ":"
                + name.getLocalName();
    }
}
