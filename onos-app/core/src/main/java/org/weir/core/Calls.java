package org.weir.core;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import javax.annotation.Nullable;
import org.slf4j.LoggerFactory;
import org.weir.api.Configuration;
import org.weir.api.Json;
import org.weir.api.WeirException;

/**
 * Calls of an interface's methods as JSON, for another node. Values are made by their public
 * constructors, whose parameters are named as their fields are.
 */
final class Calls {
    private static final ObjectMapper MAPPER =
            new ObjectMapper()
                    .setVisibility(PropertyAccessor.GETTER, JsonAutoDetect.Visibility.NONE)
                    .setAnnotationIntrospector(new ParameterNames())
                    .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                    .registerModule(
                            new SimpleModule()
                                    .addSerializer(Duration.class, ToStringSerializer.instance)
                                    .addDeserializer(
                                            Duration.class,
                                            reading(json -> Duration.parse(json.asText())))
                                    .addDeserializer(
                                            Configuration.class,
                                            reading(json -> Configuration.read(Json.write(json)))));

    private static final class ParameterNames extends JacksonAnnotationIntrospector {
        private static final long serialVersionUID = 1L;

        @Override
        public @Nullable String findImplicitPropertyName(AnnotatedMember member) {
            return member instanceof AnnotatedParameter
                    ? ((Executable) member.getMember())
                            .getParameters()[((AnnotatedParameter) member).getIndex()].getName()
                    : null;
        }
    }

    private Calls() {}

    private static <T> JsonDeserializer<T> reading(Function<JsonNode, T> reader) {
        return new JsonDeserializer<>() {
            @Override
            public T deserialize(JsonParser parser, DeserializationContext context)
                    throws IOException {
                return reader.apply(context.readValue(parser, JsonNode.class));
            }
        };
    }

    /** The carrier takes a request to {@link #answer}, and returns the reply. */
    static <T> T stub(Class<T> type, UnaryOperator<byte[]> carrier) {
        return type.cast(
                Proxy.newProxyInstance(
                        type.getClassLoader(),
                        new Class<?>[] {type},
                        (self, method, arguments) -> {
                            JsonNode reply =
                                    MAPPER.readTree(
                                            carrier.apply(
                                                    write(
                                                            Map.of(
                                                                    "method",
                                                                    method.getName(),
                                                                    "arguments",
                                                                    arguments == null
                                                                            ? new Object[0]
                                                                            : arguments))));
                            if (reply.has("kind")) {
                                throw new WeirException(
                                        WeirException.Kind.valueOf(reply.path("kind").asText()),
                                        reply.path("reason").asText(),
                                        reply.path("line").asInt(),
                                        reply.path("column").asInt());
                            } else if (reply.has("dpid")) {
                                throw new SwitchException(
                                        reply.path("dpid").asLong(),
                                        reply.path("refused").asBoolean(),
                                        reply.path("reason").asText());
                            }
                            return method.getReturnType() == void.class
                                    ? null
                                    : read(reply.path("result"), method.getGenericReturnType());
                        }));
    }

    static <T> byte[] answer(Class<T> type, T target, byte[] request) {
        try {
            JsonNode call = MAPPER.readTree(request);
            Method method =
                    Arrays.stream(type.getMethods())
                            .filter(each -> each.getName().equals(call.path("method").asText()))
                            .findAny()
                            .orElseThrow(
                                    () ->
                                            WeirException.unavailable(
                                                    "the nodes run different versions of Weir"));
            Type[] types = method.getGenericParameterTypes();
            Object[] arguments =
                    IntStream.range(0, types.length)
                            .mapToObj(i -> read(call.path("arguments").path(i), types[i]))
                            .toArray();
            return write(Collections.singletonMap("result", invoke(method, target, arguments)));
        } catch (WeirException e) {
            return write(
                    Map.of("kind", e.kind, "reason", e.reason, "line", e.line, "column", e.column));
        } catch (SwitchException e) {
            return write(Map.of("dpid", e.dpid, "refused", e.refused, "reason", e.reason));
        } catch (IOException | RuntimeException e) {
            LoggerFactory.getLogger(Calls.class).error("Another node's call failed", e);
            return write(
                    Map.of(
                            "kind",
                            WeirException.Kind.UNAVAILABLE,
                            "reason",
                            "Weir has a fault on another node: see its log"));
        }
    }

    /** Throws what the method throws. */
    static @Nullable Object invoke(Method method, Object target, @Nullable Object[] arguments) {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw new IllegalStateException(e);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static @Nullable Object read(JsonNode json, Type type) {
        return MAPPER.convertValue(json, MAPPER.constructType(type));
    }

    private static byte[] write(Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
