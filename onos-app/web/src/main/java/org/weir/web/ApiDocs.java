package org.weir.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.onosproject.rest.ApiDocProvider;
import org.onosproject.rest.ApiDocService;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.weir.api.Json;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;

/** Lists the OpenAPI description in ONOS's API browser. */
@Component(immediate = true)
public class ApiDocs {
    private static final ApiDocProvider PROVIDER =
            new ApiDocProvider("/onos/weir", "Weir", ApiDocs.class.getClassLoader()) {
                @Override
                public InputStream docs() {
                    var options = new LoaderOptions();
                    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
                    try (InputStream yaml = ApiDocs.class.getResourceAsStream("/openapi.yaml")) {
                        return new ByteArrayInputStream(
                                Json.write(new Yaml(options).load(yaml)).getBytes(UTF_8));
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }
            };

    @Reference protected ApiDocService docs;

    @Activate
    protected void activate() {
        docs.register(PROVIDER);
    }

    @Deactivate
    protected void deactivate() {
        docs.unregister(PROVIDER);
    }
}
