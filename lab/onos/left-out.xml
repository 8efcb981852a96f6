<?xml version="1.0" encoding="UTF-8"?>
<!-- Only ONOS's GUI needs WebSockets.  With them, three web applications that start at
     once can spin for ever on Felix's global lock. -->
<featuresProcessing xmlns="http://karaf.apache.org/xmlns/features-processing/v1.0.0">
  <blacklistedBundles>
    <bundle>mvn:org.eclipse.jetty.websocket/*</bundle>
    <bundle>mvn:org.apache.servicemix.bundles/org.apache.servicemix.bundles.javax-websocket-api</bundle>
  </blacklistedBundles>
</featuresProcessing>
