package org.weir.gui;

import java.io.InputStream;

/** The files of the page, as the bundler has written them. */
public final class Page {
    private Page() {}

    public static InputStream open(String name) {
        return Page.class.getResourceAsStream("/page/" + name);
    }
}
