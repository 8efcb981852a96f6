<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="http://java.sun.com/xml/ns/javaee" version="2.5">
  <display-name>Weir</display-name>

  <servlet>
    <servlet-name>host-meta</servlet-name>
    <servlet-class>org.weir.hostmeta.HostMeta</servlet-class>
  </servlet>
  <servlet-mapping>
    <servlet-name>host-meta</servlet-name>
    <url-pattern>/host-meta</url-pattern>
  </servlet-mapping>

  <login-config>
    <auth-method>BASIC</auth-method>
    <realm-name>karaf</realm-name>
  </login-config>
  <security-role>
    <role-name>admin</role-name>
  </security-role>
  <security-role>
    <role-name>viewer</role-name>
  </security-role>
  <security-constraint>
    <web-resource-collection>
      <web-resource-name>everything</web-resource-name>
      <url-pattern>/*</url-pattern>
    </web-resource-collection>
    <auth-constraint>
      <role-name>admin</role-name>
      <role-name>viewer</role-name>
    </auth-constraint>
  </security-constraint>
</web-app>
