package org.weir.gui;

import java.util.List;
import org.onosproject.ui.UiExtension;
import org.onosproject.ui.UiExtensionService;
import org.onosproject.ui.UiTopoOverlay;
import org.onosproject.ui.UiView;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/**
 * Adds the view and the overlay to ONOS's GUI, whenever there is one. It starts without, since ONOS
 * does not count itself ready while a component waits.
 */
@Component(immediate = true)
public class Extension {
    private final UiExtension extension =
            new UiExtension.Builder(
                            Extension.class.getClassLoader(),
                            List.of(
                                    new UiView(
                                            UiView.Category.NETWORK,
                                            "weir",
                                            "Weir",
                                            "nav_intents")))
                    .resourcePath("weir")
                    .messageHandlerFactory(() -> List.of(new OverlayMessages()))
                    .topoOverlayFactory(() -> List.of(new UiTopoOverlay("weir")))
                    .build();

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    protected void bindGui(UiExtensionService gui) {
        gui.register(extension);
    }

    protected void unbindGui(UiExtensionService gui) {
        gui.unregister(extension);
    }
}
